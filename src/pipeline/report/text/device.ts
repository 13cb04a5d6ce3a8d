import type { Device } from '../../../core/stored/results.js';

/** Its name, and its host's if it was reached with `--on`. */
export function describeDevice({ name, host }: Pick<Device, 'name' | 'host'>): string {
  return host ? `${name} of ${host.name}` : name;
}
