// The machine that a device is in.

import { readFileSync } from 'node:fs';
import { cpus, hostname, machine, release, type } from 'node:os';
import type { DeviceIdentity, Host } from '../../core/stored/device.js';

/** What `--on` calls the machine on which the command runs. */
export const LOCAL = 'local';

export function machineName({ host }: DeviceIdentity): string {
  return host?.name ?? LOCAL;
}

export function thisHost(): Host {
  return {
    name: hostname(),
    os: `${type()} ${release()} ${machine()}`,
    cpu: cpus()[0]?.model ?? 'unknown',
    node: process.version,
  };
}

/** Equal for all the names, users and containers of one machine. Boards often have the same host name. */
export function machineId(): string {
  try {
    return readFileSync('/proc/sys/kernel/random/boot_id', 'latin1');
  } catch {
    return hostname();
  }
}
