// Cases are ranked by time only if they do the same work. Otherwise the smallest problem would always win.

import { InputError } from '../../core/protocol/errors.js';
import { describeParameters } from '../../core/stored/identity.js';
import type { Task } from '../../pipeline/execute/task.js';

interface Work {
  task: Task;
  amount: string;
}

/**
 * A case's amount of work. If none is declared, the largest buffer's size is used, since scratch buffers may
 * vary with tuning.
 */
function workOf({ metrics, job }: Task, largest: number): string {
  const declared = metrics.flatMap(({ name, work }) => (work === undefined ? [] : `${work} ${name}`));
  if (declared.length > 0) return declared.join(' and ');
  return job.buffers.length > 0 ? `a largest buffer of ${largest} bytes` : '';
}

function differences({ task: a }: Work, { task: b }: Work): string[] {
  const { parameters } = a.record;
  return Object.keys(parameters).filter((name) => parameters[name] !== b.record.parameters[name]);
}

/** Refuses cases that do different amounts of work. The message names the two most similar cases that differ. */
export function requireEqualWork(tasks: Task[]): void {
  const [first, ...rest] = tasks.map((task) => ({
    task,
    amount: workOf(task, Math.max(0, ...Object.values(task.record.sizes?.buffers ?? {}))),
  }));
  const [other] = rest
    .filter(({ amount }) => amount !== first?.amount)
    .sort((a, b) => differences(first as Work, a).length - differences(first as Work, b).length);
  if (!first || !other) return;
  const names = differences(first, other);
  const sides = [first, other].map(({ task, amount }) => {
    const shown = Object.entries(task.record.parameters).filter(([name]) => names.includes(name));
    return `${describeParameters(Object.fromEntries(shown))} has ${amount}`;
  });
  const rate = first.task.metrics.find(({ work }) => work !== undefined);
  const alternative = rate
    ? `rank by a rate with --metric ${rate.name}`
    : 'declare the work as `items`, `bytes` or `flops`';
  throw new InputError(
    `the cases of \`${first.task.record.benchmark}\` do different amounts of work, so their times cannot be ranked: ${sides.join(', and ')}\n` +
      `  hint: tune each size apart with --per ${names.join(',')}, choose one with --set, give the sizes a \`weight\` that depends on ${names.join(' and ')}, or ${alternative}`,
  );
}
