// The shortest time among problems of different sizes is only the smallest problem.

import type { Task } from '../execute/task.js';
import { InputError } from '../protocol/errors.js';
import { describeParameters } from '../stored/identity.js';

interface Work {
  task: Task;
  amount: string;
}

/** Without declared work, the largest buffer stands for the problem: scratch buffers may well vary. */
function workOf({ metrics, job }: Task, largest: number): string {
  const declared = metrics.flatMap(({ name, work }) => (work === undefined ? [] : `${work} ${name}`));
  if (declared.length > 0) return declared.join(' and ');
  return job.buffers.length > 0 ? `a largest buffer of ${largest} bytes` : '';
}

function differences({ task: a }: Work, { task: b }: Work): string[] {
  const { parameters } = a.record;
  return Object.keys(parameters).filter((name) => parameters[name] !== b.record.parameters[name]);
}

/** Refuses cases that do different amounts of work, and names the nearest two that show it. */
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
      `  hint: tune each size apart with --per ${names.join(',')}, choose one with --set, or ${alternative}`,
  );
}
