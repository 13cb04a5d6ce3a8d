// Asks a device's compiler what kernels a file has.

import { dirname } from 'node:path';
import { DeviceWorker } from '../devices/device-worker.js';
import type { FoundDevice } from '../devices/discover.js';
import { InputError, messageOf } from '../protocol/errors.js';
import type { KernelDescription } from '../protocol/messages.js';
import type { ProgramPlan } from '../protocol/steps/launch.js';
import { shown } from '../suite/files.js';

/** The timeout is long because resolving each typedef takes one or two builds of the whole file. */
export const DESCRIBING = { timeout: 300e9, phase: 'build' } as const;
/** A compiler stops after some errors, so a file's missing macros may show over a few builds. */
const MOST_BUILDS = 4;
/**
 * Guesses for an undefined name in capitals, chosen by the compiler's error. 16 works as a tile size, group
 * size or vector width.
 */
const MISSING = [
  { error: /unknown type name '([A-Z][A-Z\d_]*)'/g, value: 'float' },
  { error: /undeclared identifier '(?!CLK?_)([A-Z][A-Z\d_]*)'/g, value: '16' },
];

export interface Signatures {
  kernels: KernelDescription[];
  /** The macros that the file needs and does not define, with the values that made it build. */
  defines: Map<string, string>;
}

function programOf(path: string, text: string, defines: Signatures['defines']): ProgramPlan {
  const head = [...defines].map(([name, value]) => `#define ${name} ${value}\n`).join('');
  const source = `${head}#line 1 ${JSON.stringify(shown(path))}\n${text}\n`;
  const folder = /\s/.test(dirname(path)) ? `"${dirname(path)}"` : dirname(path);
  return { key: source, source, options: /^\s*#\s*include/m.test(text) ? `-I ${folder}` : '' };
}

function missingMacros(log: string, text: string): [string, string][] {
  return MISSING.flatMap(({ error, value }) =>
    Array.from(log.matchAll(error), ([, name = '']): [string, string] => {
      const declares = new RegExp(String.raw`[;{(]\s*${name}\s+[a-z_]`, 'i').test(text);
      return [name, declares ? 'float' : value];
    }),
  );
}

/** Throws an `InputError` with the compiler's log where the file does not build. */
export async function readSignatures(path: string, text: string, device: FoundDevice): Promise<Signatures> {
  const compiler = new DeviceWorker(device);
  const defines = new Map<string, string>();
  let why = '';
  try {
    const worker = await compiler.open();
    for (let build = 0; build < MOST_BUILDS; build++) {
      const answer = await worker.ask('describe', programOf(path, text, defines), DESCRIBING);
      if (Array.isArray(answer)) return { kernels: answer, defines };
      // Keep the first log, since later builds include guessed macros.
      why ||= answer.message;
      const before = defines.size;
      for (const [name, value] of missingMacros(answer.message, text))
        defines.set(name, defines.get(name) ?? value);
      if (defines.size === before) break;
    }
  } catch (error) {
    why = messageOf(error);
  } finally {
    await compiler.close();
  }
  throw new InputError(`cannot read the kernels of ${shown(path)} on ${device.facts.name}: ${why.trimEnd()}`);
}
