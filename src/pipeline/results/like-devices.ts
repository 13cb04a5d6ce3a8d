// Which devices of different machines count as one.

import type { Device, Results } from '../../core/stored/results.js';

/**
 * Identical cards report slightly different memory sizes. Different models with one name differ by a quarter
 * or more.
 */
const MEMORY_TOLERANCE = 0.1;

function alike(a: Device, b: Device): boolean {
  const same = (fact: keyof Device): boolean => a[fact] === b[fact];
  if (!(['id', 'name', 'platform', 'type', 'driver', 'computeUnits'] as const).every(same)) return false;
  // A CPU runtime reports the current clock and free memory, so those cannot tell CPUs apart.
  if (a.type === 'cpu') return true;
  const memory = [a.globalMemory ?? 0, b.globalMemory ?? 0];
  return same('clockMHz') && Math.min(...memory) >= (1 - MEMORY_TOLERANCE) * Math.max(...memory);
}

/** The devices and cases of several files. Unlike devices that share an id get `~2`, `~3` and so on after it. */
export function poolDevices(files: Results[]): Pick<Results, 'devices' | 'cases'> {
  const kinds: { first: Device; id: string }[] = [];
  const idOf = (device: Device): string => {
    const known = kinds.find(({ first }) => alike(first, device));
    if (known) return known.id;
    const namesakes = kinds.filter(({ first }) => first.id === device.id).length;
    const id = namesakes === 0 ? device.id : `${device.id}~${namesakes + 1}`;
    kinds.push({ first: device, id });
    return id;
  };
  const cases = files.flatMap(({ devices, cases }) => {
    const ids = new Map(devices.map((device) => [device.id, idOf(device)]));
    return cases.map((each) => ({ ...each, device: ids.get(each.device) as string }));
  });
  return { devices: kinds.map(({ first, id }) => ({ ...first, id })), cases };
}
