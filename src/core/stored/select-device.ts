// The one meaning of a device selector, as in `--device`, `--pair` and `--baseline`.

import type { DeviceIdentity, DeviceType } from './device.js';

const TYPES: string[] = ['gpu', 'cpu', 'accelerator', 'custom'] satisfies DeviceType[];

/** PoCL's platform calls itself "Portable Computing Language", but everyone types `pocl`. */
function withNickname(names: string): string {
  return names.replace('portable computing language', '$& pocl');
}

/**
 * The devices that a selector means, in any letter case. The first of these that matches anything decides:
 * an id, a type, part of a name or platform, part of an id.
 *
 * `purpose` matters only for loose selectors. To `run` on, a type never chooses a device of another type by
 * its name, and an empty selector (an unset shell variable) chooses none. To `look up` one device in
 * results, PoCL's nickname is tried last, so that it cannot make another match ambiguous.
 */
export function matchDevices<T extends DeviceIdentity>(
  devices: T[],
  selector: string,
  purpose: 'run' | 'look up',
): T[] {
  const text = selector.toLowerCase();
  const namesOf = ({ name, platform }: T): string => `${name}\n${platform}`.toLowerCase();
  const isId = ({ id }: T): boolean => id === selector;
  const isIdOrType = ({ id, type }: T): boolean => id.toLowerCase() === text || type === text;
  const inNames = (device: T): boolean => namesOf(device).includes(text);
  const inNamesOrNickname = (device: T): boolean => withNickname(namesOf(device)).includes(text);
  const inId = ({ id }: T): boolean => id.toLowerCase().includes(text);

  const tests = [isId, isIdOrType];
  if (purpose === 'look up') tests.push((device) => inNames(device) || inId(device), inNamesOrNickname);
  else if (text !== '' && !TYPES.includes(text)) tests.push(inNamesOrNickname, inId);
  return tests.map((test) => devices.filter(test)).find((matches) => matches.length > 0) ?? [];
}
