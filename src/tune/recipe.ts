// Formats a winner as `--set` flags and compiler options.

import { quote } from 'shlex';
import type { Task } from '../execute/task.js';
import type { Case } from '../plan/case.js';
import type { Value } from '../protocol/expression.js';
import { usageOf } from '../protocol/steps/index.js';
import { programsIn } from '../suite/steps/index.js';

/** A float keeps its point, since `$name` gives it to the kernel as written. */
function spell(value: Value): string {
  return typeof value === 'number' && /^-?\d+$/.test(String(value)) ? `${value}.0` : String(value);
}

export function setFlags({ values }: Case): string {
  return values.map(([name, value]) => `--set ${quote(`${name}=${spell(value)}`)}`).join(' ');
}

/** Compiler options, a line for each program of `run` that has defines. */
export function defineFlags({ benchmark }: Case, { job }: Task): string[] {
  const names = programsIn(benchmark.run).flatMap(({ defines }) => [...defines.keys()]);
  const sources = new Set(usageOf(job.run).launches.map(({ program }) => program.source));
  const lines = [...sources].map((source) => {
    // The suite's defines come first in a program, ahead of any of the source's own.
    const unseen = new Set(names);
    return [...source.replaceAll('\\\n', ' ').matchAll(/^#define (\w+(?:\(.*?\))?) (.*)$/gm)]
      .filter(([, name = '']) => unseen.delete(name))
      .map(([, name, value]) => quote(`-D${name}=${value}`))
      .join(' ');
  });
  return [...new Set(lines)].filter(Boolean);
}
