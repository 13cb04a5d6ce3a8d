// What the log of a build that succeeded says.

import type { CompilerFacts } from '../../core/stored/facts.js';

export interface CompilerNotes {
  warnings: string[];
  /** By the kernel's name. Only NVIDIA's assembler tells these. */
  kernels: Record<string, CompilerFacts>;
}

/** Keeps a case's record small where a macro draws a warning at each use. */
const MOST_WARNINGS = 20;

/** Clang's `FILE:1:2: warning: …`, PoCL's `warning: FILE:1:2: …`, and the assembler's `ptxas warning : …`. */
const WARNING = /^(?:(.*?):\s*|ptxas\s+)?warning\s*:\s*(.*)$/i;
/** Drivers say this of any program, whatever its source. */
const NOISE =
  /overriding noinline attribute|Linking two modules of different|changes the ABI|argument unused during compilation/;

function warningsIn(log: string): string[] {
  const found = log.split('\n').flatMap((line) => {
    const [, place, text] = WARNING.exec(line.trim()) ?? [];
    if (!text || NOISE.test(text)) return [];
    return (place && place !== '()' ? `${place}: ${text}` : text).replace(/ <Spelling=[^>]*>/g, '');
  });
  return [...new Set(found)].slice(0, MOST_WARNINGS);
}

function kernelsIn(log: string): CompilerNotes['kernels'] {
  const sections = log.split(/Compiling entry function\s+'/).slice(1);
  return Object.fromEntries(
    sections.map((section) => {
      const name = section.slice(0, section.indexOf("'"));
      // The functions that a kernel calls have properties too.
      const own =
        section.split(/Function properties for\s+/).find((part) => part.split(/\s/, 1)[0] === name) ?? '';
      const amount = (text: string, what: string): number =>
        Number(new RegExp(`(\\d+)\\s+${what}`).exec(text)?.[1] ?? 0);
      return [
        name,
        {
          registers: amount(section, 'registers') || undefined,
          spillStores: amount(own, 'bytes spill stores'),
          spillLoads: amount(own, 'bytes spill loads'),
          privateMemory: amount(own, 'bytes stack frame'),
          localMemory: amount(section, 'bytes smem'),
        },
      ];
    }),
  );
}

export function notesIn(log: string): CompilerNotes {
  return { warnings: warningsIn(log), kernels: kernelsIn(log) };
}

export function hasAssemblerFacts(log: string): boolean {
  return /ptxas\s+info/.test(log);
}

/** Nothing for a binary of another kind. */
export function ptxOf(binary: Uint8Array): string | undefined {
  const text = Buffer.from(binary).toString('latin1').replace(/\0+$/, '');
  return !text.includes('\0') && /^\s*\.target\s/m.test(text) ? text : undefined;
}
