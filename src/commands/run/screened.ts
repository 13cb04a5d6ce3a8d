// For the commands that put each device's best cases through the simulator, which runs on this machine.

import type { DeviceFacts } from '../../core/stored/device.js';
import { machineName } from '../../pipeline/devices/machine.js';
import type { Runner } from '../../pipeline/execute/runner.js';
import type { Scheduler } from '../../pipeline/execute/scheduler.js';
import { Screen, type ScreenOptions } from '../check/screen.js';

/** Machines run side by side, so each has a screen of its own. */
export async function onEachScreened<T>(
  runner: Runner,
  count: number,
  options: ScreenOptions,
  work: (scheduler: Scheduler, device: DeviceFacts, screen: Screen) => Promise<T>,
): Promise<T[]> {
  const machines = new Set(runner.devices.map(({ facts }) => machineName(facts)));
  const screens = new Map(Array.from(machines, (machine) => [machine, new Screen(options, machine)]));
  try {
    return await runner.onEachDevice(
      count,
      (scheduler, device) => work(scheduler, device, screens.get(machineName(device)) as Screen),
      { busyHere: true },
    );
  } finally {
    await Promise.all([...screens.values()].map((screen) => screen.close()));
  }
}
