// What the compiler and the driver tell of the kernels that a case runs.

import { type Job, mainLaunches } from '../../core/protocol/job.js';
import type { Launch } from '../../core/protocol/steps/launch.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { KernelFacts } from '../../core/stored/facts.js';
import { hasSubGroupQueries } from '../opencl/platform.js';
import type { Session } from '../session.js';
import { fingerprintOf } from './fingerprint.js';
import type { Built } from './program-cache.js';

/** What holds for every launch of a kernel. `local` is the size that its source requires. */
type Fixed = Omit<KernelFacts, 'name' | 'global'>;

const asked = new WeakMap<Built, Map<string, Fixed>>();

function askDriver(built: Built, name: string, device: DeviceFacts): Fixed {
  const kernel = built.program.createKernel(name);
  const fixed = {
    local: kernel.requiredGroup(),
    groupMultiple: kernel.groupMultiple(),
    localMemory: kernel.localMemory(),
    // PoCL gives the same figure for every kernel.
    privateMemory: device.platform === 'Portable Computing Language' ? undefined : kernel.privateMemory(),
    ...built.kernels.get(name)?.compiler,
  };
  kernel.release();
  return fixed;
}

function subGroupSize(
  { program }: Built,
  name: string,
  local: number[] | undefined,
  device: DeviceFacts,
): number | undefined {
  if (!local || !device.subGroupSizes || !hasSubGroupQueries(device.version)) return undefined;
  const kernel = program.createKernel(name);
  try {
    return kernel.subGroupSize(local);
  } finally {
    kernel.release();
  }
}

function factsOf({ kernel: name, program, global, local, args = [] }: Launch, session: Session): KernelFacts {
  const built = session.programs.build(program);
  const known = asked.get(built) ?? new Map<string, Fixed>();
  const fixed = known.get(name) ?? askDriver(built, name, session.facts);
  asked.set(built, known.set(name, fixed));
  const group = local ?? fixed.local?.slice(0, global.length);
  return {
    name,
    global,
    ...fixed,
    local: group,
    subGroupSize: subGroupSize(built, name, group, session.facts),
    localMemory: args.reduce(
      (total, arg) => total + (arg.kind === 'local' ? arg.bytes : 0),
      fixed.localMemory,
    ),
  };
}

/** Each once, of the programs of all stages. */
export function buildWarnings(programs: Built[]): string[] | undefined {
  const warnings = new Set(programs.flatMap(({ warnings = [] }) => warnings));
  return warnings.size > 0 ? [...warnings] : undefined;
}

export function kernelFacts(job: Job, session: Session): KernelFacts[] | undefined {
  const kernels = mainLaunches(job).map((launch) => factsOf(launch, session));
  if (kernels.length === 0) return undefined;
  const fingerprint = fingerprintOf(job, session);
  return kernels.map((kernel) => ({ ...kernel, fingerprint }));
}
