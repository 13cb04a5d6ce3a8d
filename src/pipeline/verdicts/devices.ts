import { InputError } from '../../core/protocol/errors.js';
import type { Device } from '../../core/stored/results.js';
import { matchDevices } from '../../core/stored/select-device.js';
import type { Comparison } from './comparison.js';

function list(devices: Device[]): string {
  return devices.map(({ id, name }) => `\n    ${id}  (${name})`).join('') || ' none';
}

function find(devices: Device[], wanted: string, side: string): Device {
  const [found, ...others] = matchDevices(devices, wanted, 'look up');
  if (found && others.length === 0) return found;
  const fault = found ? 'more than one device' : 'no device';
  throw new InputError(`\`${wanted}\` matches ${fault} of the ${side} results, which have:${list(devices)}`);
}

/** Pairs devices as `told`. Without that, pairs those with the same id, or else the only device of each side. */
export function pairDevices(base: Device[], next: Device[], told: [string, string][]): Comparison['devices'] {
  if (told.length > 0) {
    const pairs = told.map(([a, b]) => ({ base: find(base, a, 'base'), new: find(next, b, 'new') }));
    return pairs.filter(
      (pair, index) => index === pairs.findIndex((each) => each.base === pair.base && each.new === pair.new),
    );
  }
  const same = next.flatMap((device) =>
    base.filter(({ id }) => id === device.id).map((match) => ({ base: match, new: device })),
  );
  if (same.length > 0) return same;
  if (base[0] && next[0] && base.length === 1 && next.length === 1) return [{ base: base[0], new: next[0] }];
  throw new InputError(
    `the results have no device in common\n  base:${list(base)}\n  new:${list(next)}\n` +
      '  hint: say which to compare with `--pair BASE=NEW`',
  );
}
