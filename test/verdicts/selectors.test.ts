import { expect, test } from 'vitest';
import { selectDevices } from '../../src/pipeline/devices/discover.js';
import { findBaseline } from '../../src/pipeline/report/lineup/columns.js';
import { pairDevices } from '../../src/pipeline/verdicts/devices.js';

const POCL = 'Portable Computing Language';
const H100 = { id: 'nvidia-h100-1a2b', name: 'NVIDIA H100', platform: 'NVIDIA CUDA', type: 'gpu' };
const XEON = { id: 'xeon-3c4d', name: 'Xeon(R) CPU', platform: POCL, type: 'cpu' };
const FAKE = { id: 'soft-gpu-5e6f', name: 'Soft GPU', platform: 'Intel(R) OpenCL', type: 'cpu' };

const toRun = (devices, selector) =>
  selectDevices({ devices: devices.map((facts) => ({ facts })), problems: [] }, [selector]).map(
    ({ facts }) => facts,
  );
const toPair = (devices, selector) => pairDevices(devices, devices, [[selector, selector]])[0].base;
const columnOf = (device, name = device.name) => ({ name, device, origin: 'run 1' });
const asBaseline = (devices, selector) =>
  findBaseline(
    devices.map((device) => columnOf(device)),
    selector,
  ).device;

test.each([
  ['nvidia-h100-1a2b', H100],
  ['XEON-3C4D', XEON],
  ['GPU', H100],
  ['h100', H100],
  ['cuda', H100],
  ['portable', XEON],
  ['PoCL', XEON],
  ['5e6f', FAKE],
])('`%s` means the same device to run, compare and report', (selector, device) => {
  const devices = [FAKE, XEON, H100];
  expect(toRun(devices, selector)).toEqual([device]);
  expect(toPair(devices, selector)).toBe(device);
  expect(asBaseline(devices, selector)).toBe(device);
});

test('a whole id wins over the longer id of an identical device', () => {
  const devices = [{ ...H100, id: `${H100.id}.2` }, H100];
  expect(toRun(devices, H100.id)).toEqual([H100]);
  expect(toPair(devices, H100.id)).toBe(H100);
});

test('several matches all run, but are refused where one device is needed', () => {
  expect(toRun([XEON, H100, FAKE], 'cpu')).toEqual([XEON, FAKE]);
  expect(() => toPair([XEON, FAKE], 'cpu')).toThrow('more than one');
  expect(() => asBaseline([XEON, FAKE], 'cpu')).toThrow('more than one');
});

test('nothing runs on a device of another type, or for an empty selector', () => {
  for (const selector of ['gpu', ''])
    expect(() => toRun([XEON, FAKE], selector)).toThrow('no device matches');
  expect(toPair([XEON, FAKE], 'gpu')).toBe(FAKE);
});

test("PoCL's nickname does not make another match ambiguous", () => {
  expect(toPair([XEON, FAKE], 'cl')).toBe(FAKE);
  const columns = [columnOf(XEON, 'before'), columnOf(XEON, 'with pocl 7')];
  expect(findBaseline(columns, 'pocl')).toBe(columns[1]);
});
