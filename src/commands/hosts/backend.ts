// The devices of several machines as one backend, which is all that a command needs to run on them.

import { NoDeviceError } from '../../core/protocol/errors.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { Device } from '../../core/stored/results.js';
import type { FoundDevice } from '../../pipeline/devices/discover.js';
import { LOCAL, machineName } from '../../pipeline/devices/machine.js';
import type { Backend } from '../../pipeline/execute/backend.js';
import { requireSame } from '../../pipeline/execute/resume.js';
import { absentExecutor } from './executor.js';
import { type Machine, type Machines, type ReachOptions, surveyOf, withMachines } from './machines.js';

export interface HostOptions extends ReachOptions {
  /** Hosts as ssh knows them, and `local` for this machine. Default: this machine. */
  on?: string[];
}

/** A new run needs every machine. A resumed one goes on with those that answer, and keeps what it has of the others. */
function backendOf(machines: Machines, earlier: Device[] = []): Backend {
  const { faults, ...survey } = surveyOf(machines);
  if (faults.length > 0 && (earlier.length === 0 || survey.devices.length === 0))
    throw new NoDeviceError(faults.join('\n'));
  const machineOf = (device: Device): Machine | NoDeviceError =>
    machines.get(machineName(device)) as Machine | NoDeviceError;
  const absent = earlier
    .filter((device) => machineOf(device) instanceof NoDeviceError)
    .map(
      (facts): FoundDevice => ({
        facts: facts as DeviceFacts,
        address: { platform: 0, device: 0 },
        environment: {},
      }),
    );
  return {
    discover: async () => ({ ...survey, devices: [...survey.devices, ...absent] }),
    open: (device, ...rest) => {
      const machine = machineOf(device.facts);
      return machine instanceof NoDeviceError
        ? absentExecutor(machine.message)
        : machine.open(device, ...rest);
    },
  };
}

/** Calls `work` with the backend for `on`. A resumed run goes to the machines of its `earlier` devices. */
export async function withHosts<T>(
  options: HostOptions,
  work: (backend: Backend | undefined) => Promise<T>,
  earlier?: Device[],
): Promise<T> {
  const { on = [] } = options;
  const names = [...new Set(earlier?.map(machineName) ?? (on.length > 0 ? on : [LOCAL]))];
  // `--device` may have chosen nothing on some of the machines that were named.
  if (on.length > 0 && !names.every((name) => on.includes(name))) requireSame('--on', on, names);
  if (names.every((name) => name === LOCAL)) return work(options.backend);
  return withMachines(names, options, (machines) => work(backendOf(machines, earlier)));
}
