// What it takes to run a case again: its `--set` flags, and its builds and launches.

import { quote } from 'shlex';
import type { Value } from '../../core/protocol/expression.js';
import { mainLaunches } from '../../core/protocol/job.js';
import { usageOf } from '../../core/protocol/steps/index.js';
import type { KernelFacts } from '../../core/stored/facts.js';
import type { TunedLaunch } from '../../core/stored/results.js';
import type { Task } from '../../pipeline/execute/task.js';
import type { Case } from '../../pipeline/plan/case.js';
import type { Benchmark } from '../../pipeline/suite/model.js';
import { programsIn } from '../../pipeline/suite/steps/index.js';

/** A float keeps its point, since `$name` gives it to the kernel as written. */
function spell(value: Value): string {
  return typeof value === 'number' && /^-?\d+$/.test(String(value)) ? `${value}.0` : String(value);
}

export function setFlags({ values }: Case, except: string[] = []): string {
  return values
    .filter(([name]) => !except.includes(name))
    .map(([name, value]) => `--set ${quote(`${name}=${spell(value)}`)}`)
    .join(' ');
}

/** The local size that a source requires is known only after a build, so it comes from the case's `kernels`. */
export function launchesOf({ job, programs }: Task, kernels: KernelFacts[] = []): TunedLaunch[] {
  const required = new Map(
    mainLaunches(job).map(({ kernel, program, local }, at) => [
      `${kernel} ${program.key}`,
      local ? undefined : kernels[at]?.local,
    ]),
  );
  const distinct = new Map<string, TunedLaunch>();
  for (const launch of usageOf(job.run).launches) {
    const { program, kernel, global, offset, local = required.get(`${kernel} ${program.key}`) } = launch;
    const key = JSON.stringify([program.key, kernel, local]);
    if (distinct.has(key)) continue;
    const { defines = [], options = '' } = programs.find(({ plan }) => plan.key === program.key) ?? {};
    const macros = Object.fromEntries(defines.map(({ name, value }) => [name, value.replaceAll('\n', ' ')]));
    const redefines = defines.flatMap(({ name, replaces }) => (replaces ? name : []));
    distinct.set(key, {
      kernel,
      defines: macros,
      ...(redefines.length > 0 && { redefines }),
      options,
      global,
      local,
      offset,
    });
  }
  return [...distinct.values()];
}

/** Compiler options, a line for each program that has defines. */
export function defineFlags(launches: TunedLaunch[]): string[] {
  const lines = launches.map(({ defines, redefines }) =>
    [
      ...Object.entries(defines).map(([name, value]) => quote(`-D${name}=${value}`)),
      ...(redefines ? [`# once the source no longer defines ${redefines.join(', ')}`] : []),
    ].join(' '),
  );
  return [...new Set(lines)].filter(Boolean);
}

/** Those of `names` that a define or an option of `run` uses, directly or through `let`. */
export function compiledIn({ run, lets }: Benchmark, names: string[]): string[] {
  const wordsIn = (text: string): string[] => text.match(/\w+/g) ?? [];
  const used = new Set(
    programsIn(run)
      .flatMap(({ defines, options }) => [...defines.values(), ...(options ? [options] : [])])
      .flatMap(({ text }) => text.replaceAll('$$', '').match(/\$(\w+|\{[^}]*)/g) ?? [])
      .flatMap(wordsIn),
  );
  for (const { name, value } of lets.toReversed())
    if (used.has(name)) for (const word of wordsIn(value.text)) used.add(word);
  return names.filter((name) => used.has(name));
}
