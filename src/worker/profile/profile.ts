// One more run from the starting contents, step by step, so that each kernel is profiled on the data that it meets.

import { kernelKey, mainLaunches } from '../../core/protocol/job.js';
import type { Inspection } from '../../core/protocol/messages.js';
import { effects, performedSteps } from '../../core/protocol/steps/index.js';
import type { Launch } from '../../core/protocol/steps/launch.js';
import type { CaseFacts } from '../../core/stored/facts.js';
import type { KernelProfile } from '../../core/stored/profile.js';
import type { OpenCase } from '../open-case.js';
import { holdLaunch } from './held-launch.js';
import { KernelSimulation } from './simulation.js';

/** `open` must have its starting contents, and `facts` are those of the checked run. */
export async function profile(
  open: OpenCase,
  { turns, kernels = [] }: CaseFacts,
  { simulator }: Inspection,
): Promise<KernelProfile[]> {
  const steps = performedSteps(open.job.run, turns);
  const launches = steps.flatMap((step) => effects(step).launches ?? []);
  const profiled = mainLaunches(open.job).flatMap((main, at) => {
    const [first, ...rest] = launches.filter((each) => kernelKey(each) === kernelKey(main));
    if (!first) return [];
    const simulation =
      'path' in simulator ? new KernelSimulation(simulator.path, [first, ...rest]) : undefined;
    return { main, group: kernels[at]?.local, simulation, seen: 0 };
  });
  const observe = async (launch: Launch): Promise<void> => {
    const own = profiled.find(({ main }) => kernelKey(main) === kernelKey(launch));
    const place = own ? own.seen++ : -1;
    if (own?.simulation?.wants(place))
      await own.simulation.observe(
        place,
        holdLaunch(open, launch, own.main.local ? undefined : own.group),
        open.queue,
      );
  };
  try {
    for (const step of 'path' in simulator ? steps : []) {
      for (const launch of effects(step).launches ?? []) await observe(launch);
      open.performStep(step);
    }
  } finally {
    for (const { simulation } of profiled) simulation?.close();
  }
  return profiled.map(({ main, simulation }) => ({
    kernel: main.kernel,
    ...(simulation?.result() ?? { notSimulated: 'missing' in simulator ? simulator.missing : undefined }),
  }));
}
