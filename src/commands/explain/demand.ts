// What one run of a case asks of its device, apart from the work that the suite declares.

import { bytesOf } from '../../core/protocol/element.js';
import { type BufferPlan, type Job, onHost } from '../../core/protocol/job.js';
import { bytesIn } from '../../core/protocol/steps/area.js';
import { effects, performedSteps } from '../../core/protocol/steps/index.js';
import type { MeasuredCase } from '../../core/stored/results.js';

export interface Demand {
  /** How many commands the device is given. */
  commands: number;
  /** Bytes that cross the link in each direction, and how many of them are in ordinary memory on the host. */
  upload: number;
  download: number;
  pageable: number;
  /** Whether any step stays within the device. */
  usesMemory: boolean;
  /** Whether lanes may let uploads and downloads overlap. */
  lanes: boolean;
  onlyKernels?: boolean;
}

export function demandOf({ run, buffers }: Job, { turns }: MeasuredCase): Demand {
  const lanes = run.some((step) => step.kind === 'together');
  const demand = {
    commands: 0,
    upload: 0,
    download: 0,
    pageable: 0,
    usesMemory: false,
    lanes,
    onlyKernels: true,
  };
  const plans = new Map(buffers.map((plan) => [plan.name, plan]));
  for (const step of performedSteps(run, turns)) {
    const { inputs, writes, areas, launches, unseen } = effects(step);
    const used = [...inputs, ...writes].map((name) => plans.get(name) as BufferPlan);
    const [outside, ...more] = used.filter(({ memory }) => onHost(memory));
    const crosses = outside && more.length === 0 && inputs.length > 0 && used.length === 2;
    if (crosses) {
      const bytes = areas ? bytesIn(areas.inputs) : bytesOf(outside);
      demand[inputs.includes(outside.name) ? 'upload' : 'download'] += bytes;
      if (outside.memory === 'host') demand.pageable += bytes;
    }
    const within = launches !== undefined || (!outside && !unseen);
    demand.usesMemory ||= within;
    demand.onlyKernels &&= launches !== undefined;
    if (crosses || within) demand.commands++;
  }
  return demand;
}
