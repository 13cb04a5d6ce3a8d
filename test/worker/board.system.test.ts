import { expect, test } from 'vitest';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { countingSuite } from '../support/running.js';
import { COOLER, folder, policy, zone } from './sysfs.js';

const CORES = [...Array(512).keys()];

test.each([
  ['a hot', 1200, ['the device lowered its clock to 1200 MHz, from 2400 (heat)']],
  ['an idle', 2400, []],
])("%s board's readings reach the results and the warnings", async (_, limit, messages) => {
  const BENCH_SYSFS = scratch({
    ...policy(CORES, 1200, limit, 2400),
    ...zone(0, 'cpu-thermal', 84),
    ...folder(COOLER, { type: 'cpufreq-cpu0', cur_state: Number(limit < 2400) }),
  });
  const cwd = scratch({ 'suite.yaml': countingSuite('1') });
  const ended = await bench(['run', 'suite.yaml', '--json', ...DEVICE], { cwd, env: { BENCH_SYSFS } });
  const [{ sensors, warnings }] = JSON.parse(ended.stdout).cases;
  expect(sensors).toMatchObject({ clockMHz: 1200, maxClockMHz: 2400, celsius: 84 });
  expect(warnings.filter(({ code }) => code === 'throttled').map(({ message }) => message)).toEqual(messages);
});
