// What the compiler and the driver tell of the kernels that a case runs.

import type { Job } from '../../protocol/job.js';
import { usageOf } from '../../protocol/steps/index.js';
import type { Launch } from '../../protocol/steps/launch.js';
import type { KernelFacts } from '../../stored/facts.js';
import type { Session } from '../session.js';
import type { Built } from './program-cache.js';

/** Enough for a pipeline, without storing a loop that builds a program at each turn. */
const KERNELS_RECORDED = 16;

function itemsOf({ global }: Launch): number {
  return global.reduce((a, b) => a * b);
}

/** The largest launch of each kernel of `run`. */
export function mainLaunches(job: Job): Launch[] {
  const largest = new Map<string, Launch>();
  for (const launch of usageOf(job.run).launches) {
    const key = `${launch.kernel} ${launch.program.key}`;
    if (itemsOf(launch) >= itemsOf(largest.get(key) ?? launch)) largest.set(key, launch);
  }
  return [...largest.values()].slice(0, KERNELS_RECORDED);
}

function factsOf(launch: Launch, { programs, facts: device }: Session): KernelFacts {
  const { kernel: name, global, local, args = [] } = launch;
  const built = programs.build(launch.program);
  const kernel = built.program.createKernel(name);
  const facts = {
    name,
    global,
    local: local ?? kernel.requiredGroup()?.slice(0, global.length),
    groupMultiple: kernel.groupMultiple(),
    localMemory: args.reduce(
      (total, arg) => total + (arg.kind === 'local' ? arg.bytes : 0),
      kernel.localMemory(),
    ),
    // PoCL gives the same figure for every kernel.
    privateMemory: device.platform === 'Portable Computing Language' ? undefined : kernel.privateMemory(),
    ...built.kernels.get(name)?.compiler,
  };
  kernel.release();
  return facts;
}

/** Each once, of the programs of all stages. */
export function buildWarnings(programs: Built[]): string[] | undefined {
  const warnings = new Set(programs.flatMap(({ warnings = [] }) => warnings));
  return warnings.size > 0 ? [...warnings] : undefined;
}

export function kernelFacts(job: Job, session: Session): KernelFacts[] | undefined {
  const kernels = mainLaunches(job).map((launch) => factsOf(launch, session));
  return kernels.length > 0 ? kernels : undefined;
}
