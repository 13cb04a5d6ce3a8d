// `bench doctor`, for each machine that is named.

import { NoDeviceError } from '../../core/protocol/errors.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { Diagnosis } from '../../pipeline/devices/doctor.js';
import { LOCAL } from '../../pipeline/devices/machine.js';
import { surveyOf, withMachines } from './machines.js';

interface Finding extends Omit<Diagnosis, 'code'> {
  code: Diagnosis['code'] | 'unreachable';
  /** Absent for this machine. */
  host?: string;
}

export interface Examined {
  devices: DeviceFacts[];
  findings: Finding[];
  /** Whether every machine has a device. */
  usable: boolean;
}

function unreachable(host: string, error: NoDeviceError): Finding {
  const [message = '', remedy = `see that \`ssh ${host} sh -c true\` works`] = error.message
    .replace(`${host}: `, '')
    .split('\n  hint: ');
  return { code: 'unreachable', message, remedy, host };
}

export function examineMachines(
  on: string[] | undefined,
  onProblem: (problem: string) => void,
): Promise<Examined> {
  return withMachines(on ?? [LOCAL], { onProblem }, async (machines) => {
    const findings = await Promise.all(
      Array.from(machines, async ([name, machine]): Promise<Finding[]> => {
        if (machine instanceof NoDeviceError && name === LOCAL) throw machine;
        if (machine instanceof NoDeviceError) return [unreachable(name, machine)];
        return (await machine.diagnose()).map((each) => (name === LOCAL ? each : { ...each, host: name }));
      }),
    );
    const { devices, faults } = surveyOf(machines);
    return {
      devices: devices.map(({ facts }) => facts),
      findings: findings.flat(),
      usable: faults.length === 0,
    };
  });
}
