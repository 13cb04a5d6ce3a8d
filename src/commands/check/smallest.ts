// Which case of a benchmark to simulate.

import { STAGES } from '../../core/protocol/job.js';
import { certainSteps, effects } from '../../core/protocol/steps/index.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { FailedCase } from '../../core/stored/results.js';
import { type Task, taskFor } from '../../pipeline/execute/task.js';
import type { Space } from '../../pipeline/plan/matrix/space.js';
import type { Plan } from '../../pipeline/plan/plan.js';

/** Binding this many cases takes about a second. If there are more, an evenly spaced sample is used. */
const MOST_SIZED = 2000;

export interface SizedCase {
  task: Task;
  /** Work-items, over all launches. */
  items: number;
  bytes: number;
}

export function sized(task: Task): SizedCase {
  const steps = certainSteps(STAGES.flatMap((stage) => task.job[stage]));
  return {
    task,
    items: steps
      .flatMap((step) => effects(step).launches ?? [])
      .reduce((sum, { global }) => sum + global.reduce((a, b) => a * b), 0),
    bytes: Object.values(task.record.sizes?.buffers ?? {}).reduce((a, b) => a + b, 0),
  };
}

function declaredWork({ task }: SizedCase): number {
  return task.metrics.reduce((sum, { work = 0 }) => sum + work, 0);
}

/** The cases that the simulator can run, the smallest first, and the first that it cannot. */
export function smallestFirst(
  space: Space,
  plan: Plan,
  device: DeviceFacts,
): { runnable: SizedCase[]; refused?: FailedCase } {
  const step = Math.max(1, space.census().cases / MOST_SIZED);
  const tasks: (Task | FailedCase)[] = [];
  let passed = 0;
  for (const position of space.positions()) {
    if (passed++ >= tasks.length * step) tasks.push(taskFor(space.caseAt(position), plan, device));
  }
  const refused = tasks.filter((task) => 'status' in task);
  return {
    runnable: tasks
      .flatMap((task) => ('status' in task ? [] : sized(task)))
      .sort((a, b) => a.bytes + a.items - b.bytes - b.items || declaredWork(a) - declaredWork(b)),
    refused: refused.find(({ status }) => status !== 'skipped') ?? refused[0],
  };
}
