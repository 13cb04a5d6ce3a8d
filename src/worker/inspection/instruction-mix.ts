// Counts the instructions of a kernel's main loop in its PTX.

import type { InstructionMix } from '../../core/stored/facts.js';

const KINDS: Record<keyof InstructionMix, RegExp> = {
  arithmetic: /^(fma|mad|mul|add|sub|div|sqrt|rsqrt|rcp|sin|cos|ex2|lg2)\.\S*f(16|32|64)|^(wgmma\.)?mma[._]/,
  doubles: /^(fma|mad|mul|add|sub|div|sqrt|rsqrt|rcp)\.\S*f64/,
  globalLoads: /^ldu?\.(\w+\.)*global\b/,
  // PTX's `shared` is OpenCL's local memory, and its `local` is OpenCL's private memory.
  localLoads: /^ld\.(\w+\.)*shared\b/,
  privateAccesses: /^(ld|st)\.(\w+\.)*local\b/,
  barriers: /^bar(rier)?\./,
};

/** A kernel's labels and instructions, without their predicates. */
function linesOf(ptx: string, kernel: string): string[] {
  const body = ptx.split(/\.entry\s+/).find((part) => part.split(/[\s(]/, 1)[0] === kernel) ?? '';
  const [own = ''] = body.split(/^\}/m, 1);
  return own.split('\n').map((line) => line.trim().replace(/^@!?%\w+\s+/, ''));
}

/** A loop runs from a label to the last branch back to it. */
function loopsOf(lines: string[]): [start: number, end: number][] {
  const labels = new Map<string, number>();
  const loops = new Map<number, number>();
  for (const [at, line] of lines.entries()) {
    const label = /^([\w$]+):/.exec(line)?.[1];
    if (label) labels.set(label, at);
    const start = labels.get(/^bra\S*\s+([\w$]+)/.exec(line)?.[1] ?? '');
    if (start !== undefined) loops.set(start, at);
  }
  return [...loops];
}

function mixOf(lines: string[]): InstructionMix {
  const counts = Object.entries(KINDS).map(([kind, pattern]) => [
    kind,
    lines.filter((line) => pattern.test(line)).length,
  ]);
  return Object.fromEntries(counts);
}

/** Of the innermost loop with the most arithmetic. Nothing where no loop has any. */
export function mainLoop(ptx: string, kernel: string): InstructionMix | undefined {
  const lines = linesOf(ptx, kernel);
  const loops = loopsOf(lines)
    .map(([start, end]) => ({ start, end, mix: mixOf(lines.slice(start, end)) }))
    .filter(({ mix }) => mix.arithmetic > 0);
  const innermost = loops.filter(
    (loop) => !loops.some(({ start, end }) => start > loop.start && end < loop.end),
  );
  return innermost.sort((a, b) => b.mix.arithmetic - a.mix.arithmetic)[0]?.mix;
}
