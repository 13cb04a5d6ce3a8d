// Which case to simulate in the place of one that was measured, where that must take only a few seconds.

import type { Value } from '../../core/protocol/expression.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { type Task, taskFor } from '../../pipeline/execute/task.js';
import type { Case } from '../../pipeline/plan/case.js';
import type { Plan } from '../../pipeline/plan/plan.js';
import { type SizedCase, sized } from './smallest.js';

/** Each of these takes the simulator a second or two. `work` is any that the suite declares. */
const AFFORDABLE = { items: 2 ** 16, bytes: 2 ** 21, work: 2 ** 21 };

function declaredWork({ job }: Task): number {
  return Math.max(0, ...Object.values(job.work));
}

/** The size of the problem: the declared work, or else the largest buffer. */
export function problemSize(task: Task): number {
  return declaredWork(task) || Math.max(0, ...Object.values(task.record.sizes?.buffers ?? {}));
}

function isAffordable({ task, items, bytes }: SizedCase): boolean {
  return items <= AFFORDABLE.items && bytes <= AFFORDABLE.bytes && declaredWork(task) <= AFFORDABLE.work;
}

function shapesOf({ record }: Task): string {
  return [...new Set(record.sizes?.launches.map(({ kernel, local }) => `${kernel} ${local}`))].join();
}

/**
 * Whether a case is another on a smaller problem: it has the same kernels and work-groups, and either the same
 * programs or, where a size is compiled in, fewer work-items.
 */
function isSmaller(small: SizedCase, large: SizedCase): boolean {
  const [a, b] = [small.task, large.task];
  const builtAlike = a.record.sourceHash === b.record.sourceHash && a.record.options === b.record.options;
  return (
    problemSize(a) < problemSize(b) &&
    shapesOf(a) === shapesOf(b) &&
    (builtAlike || small.items < large.items)
  );
}

/** The case itself, or else the same at the smallest size that its benchmark has. Nothing where that is too large too. */
export function affordableFor(each: Case, plan: Plan, device: DeviceFacts): Task | undefined {
  const own = taskFor(each, plan, device);
  const space = plan.spaces.find(({ benchmark }) => benchmark === each.benchmark);
  if ('status' in own || !space) return undefined;
  let best = sized(own);
  if (isAffordable(best)) return own;
  const { axes } = each.benchmark;
  const values = new Map<string, Value>(each.values);
  const position = Int32Array.from(axes, ({ names, rows }) =>
    rows.findIndex((row) => names.every(({ name }, column) => row[column] === values.get(name))),
  );
  for (const [axis, { rows }] of axes.entries()) {
    for (const row of rows.keys()) {
      const other = position.with(axis, row);
      const task = space.contains(other) && taskFor(space.caseAt(other), plan, device);
      if (!task || 'status' in task || !isSmaller(sized(task), best)) continue;
      [best, position[axis]] = [sized(task), row];
    }
  }
  return isAffordable(best) ? best.task : undefined;
}
