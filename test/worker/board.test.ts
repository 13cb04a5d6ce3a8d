// Linux's sensors, in folders that imitate /sys.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Board } from '../../src/worker/sensors/board.js';
import { type Chip, findSensors } from '../../src/worker/sensors/sysfs.js';
import { scratch } from '../support/bench.js';
import { COOLER, folder, policy, zone } from './sysfs.js';

const MALI = 'class/devfreq/fb000000.gpu';

function mali(now: number, limit: number) {
  const rates = '1000000000 800000000 600000000 300000000';
  return folder(MALI, { cur_freq: now * 1e6, max_freq: limit * 1e6, available_frequencies: rates });
}

const cooler = (type: string, state: number) => folder(COOLER, { type, cur_state: state });

function boardWith(chip: Chip, ...parts: Record<string, string>[]) {
  const root = scratch(Object.assign({}, ...parts));
  const board = new Board(findSensors(root, chip));
  return (changes: Record<string, string> = {}) => {
    for (const [file, text] of Object.entries(changes)) writeFileSync(join(root, file), text);
    return board.read();
  };
}

test("a GPU has its own clock and zone, and not the memory's, the bus's or a threshold", () => {
  const others = ['dmc', 'soc:qcom,gpubw'].map((name) => folder(`class/devfreq/${name}`, { cur_freq: 2e9 }));
  const zones = [zone(0, 'soc-thermal', 70), zone(1, 'gpu-thermal', 51.5), zone(2, 'gpu-hw-trip-0', 95)];
  const read = boardWith('built-in GPU', mali(1000, 1000), ...others, ...zones);
  expect(read()).toEqual({ clockMHz: 1000, maxClockMHz: 1000, celsius: 51.5 });
});

test.each([
  ['heat holds it at its limit', mali(600, 600), cooler('devfreq-fb000000.gpu', 2), ['heat']],
  ['an older kernel does so', mali(600, 600), cooler('thermal-devfreq-0', 2), ['heat']],
  ['its governor idles', mali(300, 1000), cooler('devfreq-fb000000.gpu', 0), undefined],
  ['its governor idles below what heat allows', mali(300, 800), cooler('devfreq-fb000000.gpu', 1), undefined],
  ['its owner set a limit', mali(600, 600), cooler('devfreq-fb000000.gpu', 0), undefined],
  ['its owner set a limit, and a fan turns', mali(600, 600), cooler('pwm-fan', 3), undefined],
  ['only the memory is cooled', mali(1000, 1000), cooler('devfreq-dmc', 1), undefined],
  ['0 stands for no limit', mali(300, 0), cooler('devfreq-dmc', 1), undefined],
])('a GPU is throttled or not where %s', (_, clock, cooling, throttled) => {
  const reading = boardWith('built-in GPU', clock, cooling)();
  expect([reading?.maxClockMHz, reading?.throttled]).toEqual([1000, throttled]);
});

test('a limit that falls during the run counts, whoever lowered it', () => {
  const read = boardWith('built-in GPU', mali(800, 800));
  expect(read()?.throttled).toBeUndefined();
  expect(read(mali(600, 600))).toEqual({ clockMHz: 600, maxClockMHz: 1000, throttled: ['a lowered limit'] });
  expect(read(mali(800, 800))?.throttled).toBeUndefined();
});

test("Adreno's limit is a thermal one", () => {
  const kgsl = (now: number, limit: number) =>
    folder('class/kgsl/kgsl-3d0', {
      gpuclk: now * 1e6,
      max_gpuclk: limit * 1e6,
      gpu_available_frequencies: '680000000 550000000 220000000 ',
      temp: 68300,
    });
  const read = boardWith('built-in GPU', kgsl(550, 550));
  expect(read()).toEqual({ clockMHz: 550, maxClockMHz: 680, celsius: 68.3, throttled: ['heat'] });
  expect(read(kgsl(220, 680))).toEqual({ clockMHz: 220, maxClockMHz: 680, celsius: 68.3 });
});

test('a CPU has the clock of its fastest cores, or of those held down, among those that the run may use', () => {
  const [little, big] = [policy([0, 1], 1800, 1800, 1800), policy([2, 3], 2400, 2400, 2400)];
  const zones = [
    zone(0, 'littlecore-thermal', 60),
    zone(1, 'bigcore0-thermal', 85),
    zone(2, 'cpu-off', -273),
  ];
  const hot = { ...policy([2, 3], 1200, 1200, 2400), ...cooler('cpufreq-cpu2', 4) };
  const read = boardWith({ cores: [0, 1, 2, 3] }, little, big, cooler('cpufreq-cpu2', 0), ...zones);
  expect(read()).toEqual({ clockMHz: 2400, maxClockMHz: 2400, celsius: 85 });
  expect(read(hot)).toEqual({ clockMHz: 1200, maxClockMHz: 2400, celsius: 85, throttled: ['heat'] });
  expect(boardWith({ cores: [0] }, little, hot)()).toEqual({ clockMHz: 1800, maxClockMHz: 1800 });
});

test("hwmon gives a CPU's temperature, and a card's by its PCI address", () => {
  const files = [
    folder('class/hwmon/hwmon0', { name: 'nvme', temp1_input: 90000 }),
    folder('class/hwmon/hwmon1', { name: 'k10temp', temp1_input: 62125 }),
    folder('class/hwmon/hwmon2', { name: 'amdgpu', temp1_input: 48000 }),
    folder('bus/pci/devices/0000:0b:00.0/hwmon/hwmon2', { temp1_input: 48000, freq1_input: 2105e6 }),
  ];
  expect(boardWith({ cores: [0] }, ...files)()).toEqual({ celsius: 62.125 });
  expect(boardWith({ pci: '00000000:0b:00.0' }, ...files)()).toEqual({ clockMHz: 2105, celsius: 48 });
  expect(boardWith({ pci: '00000000:0c:00.0' }, ...files)()).toBeUndefined();
  expect(boardWith('built-in GPU', ...files)()).toBeUndefined();
});

test('files that are missing or hold no number give no reading', () => {
  expect(boardWith('built-in GPU')()).toBeUndefined();
  expect(boardWith('built-in GPU', folder(MALI, { cur_freq: '<unknown>' }))()).toBeUndefined();
});

test.each(['cpufreq-cpu2', 'cpu-fan'])("an owner's limit is not heat because %s is cooling", (type) => {
  const read = boardWith(
    { cores: [0] },
    policy([0, 1], 1200, 1200, 1800),
    policy([2, 3], 600, 600, 2400),
    cooler(type, 3),
  );
  expect(read()).toEqual({ clockMHz: 1200, maxClockMHz: 1800 });
});

test('a cluster at its limit shows, although a faster one idles below its own', () => {
  const clusters = [policy([0, 1], 600, 600, 1800), policy([2, 3], 408, 1200, 2400)];
  const read = boardWith({ cores: [0, 1, 2, 3] }, ...clusters, cooler('cpufreq-cpu0', 3));
  expect(read()).toMatchObject({ clockMHz: 600, throttled: ['heat'] });
});
