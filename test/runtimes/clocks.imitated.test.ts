// Event clocks that are wrong or missing, and devices that take a while to reach their speed.

import { expect, test } from 'vitest';

import { benchWith, runWith } from './quirks.js';

const SUITE = `
defaults:
  code: "kernel void twice(global int *a, global int *b) { b[get_global_id(0)] = 2 * a[get_global_id(0)]; }"
  buffers:
    a: { type: int, length: 4Ki, fill: i }
    b: { type: int, length: 4Ki }
    c: { type: int, length: 4Ki }
  iterations: 10
benchmarks:
  kernel:
    run: { kernel: twice, global: 4Ki }
    validate: b[i] == 2 * i
  copy:
    run: [{ kernel: twice, global: 4Ki }, { copy: b, to: c }]
    validate: c[i] == 2 * i
`;

const clockWarnings = ({ warnings }) =>
  warnings.filter(({ code }) => code === 'clock').map(({ message }) => message);

test('a sound clock is believed', async () => {
  const { device, cases } = await runWith('', SUITE);
  expect(device.clockFault).toBeUndefined();
  for (const each of [cases.kernel, cases.copy])
    expect([each.timer, clockWarnings(each)]).toEqual(['device', []]);
});

// These cases are far too short to give the clock away themselves.
test.each([
  ['slow-clock', /event times are 1\/\d+/],
  ['fast-clock', /event times are [\d.]+ times/],
  ['stopped-clock', /event times are zero/],
  ['no-times', /the driver gives no event times/],
  ['no-profiling', /the driver gives no event times/],
])("with %s, every case has the host's time, and says so", async (quirk, fault) => {
  const { device, cases } = await runWith(quirk, SUITE);
  expect(device.clockFault).toMatch(fault);
  for (const each of [cases.kernel, cases.copy]) {
    expect(each).toMatchObject({ validated: true, timer: 'host' });
    expect(clockWarnings(each)).toEqual([expect.stringMatching(fault)]);
    expect(each.time.min).toBe(Math.min(...each.samples.host));
  }
});

test("where only copies have no event times, only their cases have the host's", async () => {
  const { cases } = await runWith('untimed-copies', SUITE);
  expect([cases.kernel.timer, clockWarnings(cases.kernel)]).toEqual(['device', []]);
  expect(cases.copy).toMatchObject({ validated: true, timer: 'host' });
  expect(clockWarnings(cases.copy)).toEqual([expect.stringContaining('no event times')]);
});

test('interleaved cases have the same fallback', async () => {
  const files = { 'old.yaml': `name: s${SUITE}`, 'new.yaml': `name: s${SUITE}` };
  const args = ['compare', 'old.yaml', 'new.yaml', '--filter', 'copy', '--json'];
  const { stdout, stderr } = await benchWith('untimed-copies', args, files);
  expect(stdout, stderr).not.toBe('');
  const [{ base, notes }] = JSON.parse(stdout).cases;
  expect(notes).toContain('clock');
  expect(base.time).toBeGreaterThan(0);
});

test('a command that has no times because it failed gives no figure', async () => {
  const { cases } = await runWith('failed-copies', SUITE);
  expect(cases.copy).toMatchObject({
    status: 'error',
    message: expect.stringContaining('CL_OUT_OF_RESOURCES'),
  });
});

// The layer makes up this kernel's event times, so the figure does not depend on the machine.
test.each(['cold-runs', 'cold-time'])(
  'with %s, a device that starts out slower gets its steady figure',
  async (quirk) => {
    const suite = `
benchmarks:
  paced:
    code: "kernel void paced(global int *a) { *a = 1; }"
    buffers: { a: { type: int, length: 1 } }
    run: { kernel: paced, global: 1 }
    iterations: 10
    validate: a == [1]`;
    const { cases } = await runWith(quirk, suite);
    expect(cases.paced).toMatchObject({ timer: 'device', time: { median: 200_000 } });
  },
);

test('bench explain times the steps of such a case on the host', async () => {
  const args = ['explain', 'suite.yaml', '--filter', 'copy', '--json'];
  const { stdout, stderr } = await benchWith('untimed-copies', args, { 'suite.yaml': SUITE });
  expect(stdout, stderr).not.toBe('');
  expect(JSON.parse(stdout).cases).toMatchObject([
    { timeline: { steps: [{ name: 'twice' }, { count: 1 }] } },
  ]);
});
