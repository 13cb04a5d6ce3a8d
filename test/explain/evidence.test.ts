// From logs, assembly and readings to facts.

import { expect, test } from 'vitest';
import { sensorsOver } from '../../src/pipeline/results/sensors.js';
import { compare } from '../../src/pipeline/verdicts/compare.js';
import { mainLoop } from '../../src/worker/inspection/instruction-mix.js';
import { notesIn } from '../../src/worker/programs/compiler-notes.js';
import { results, timed } from '../report/made-up.js';

test("each warning is kept once, and the driver's own are left out", () => {
  const log = `a.cl:3:2: warning: mind this
#warning mind this
 ^
a.cl:3:2: warning: mind this
(): Warning: Function k is a kernel, so overriding noinline attribute. The function may be inlined when called.
warning: b.cl:9:5 <Spelling=b.cl:1:1>: unused variable 'x'
warning: Linking two modules of different target triples
ptxas warning : Stack size for entry function 'k' cannot be statically determined
2 warnings generated.`;
  expect(notesIn(log).warnings).toEqual([
    'a.cl:3:2: mind this',
    "b.cl:9:5: unused variable 'x'",
    "Stack size for entry function 'k' cannot be statically determined",
  ]);
});

test('each kernel has its own registers and spills, and not those of a function that it calls', () => {
  const log = `ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function 'sum2' for 'sm_90'
ptxas info    : Function properties for sum2
ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 12 registers, used 1 barriers, 1024 bytes smem
ptxas info    : Function properties for helper
ptxas         .     8 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads
ptxas info    : Compiling entry function 'sum' for 'sm_90'
ptxas info    : Function properties for sum
ptxas         .     24 bytes stack frame, 48 bytes spill stores, 40 bytes spill loads
ptxas info    : Used 255 registers`;
  expect(notesIn(log).kernels).toEqual({
    sum2: { registers: 12, spillStores: 0, spillLoads: 0, privateMemory: 0, localMemory: 1024 },
    sum: { registers: 255, spillStores: 48, spillLoads: 40, privateMemory: 24, localMemory: 0 },
  });
});

test('the main loop is the innermost one with the most arithmetic', () => {
  const ptx = `.entry flat(
)
{
  fma.rn.f32 %f1, %f1, %f1, %f1;
}
.entry nest(
)
{
$OUTER:
  ld.global.f32 %f1, [%rd1];
  bar.sync 0;
$INNER:
  ld.shared.v4.f32 {%f1, %f2, %f3, %f4}, [%rd2];
  @%p2 ld.global.nc.f32 %f1, [%rd1];
  fma.rn.f32 %f1, %f1, %f1, %f1;
  mul.f64 %fd1, %fd1, %fd1;
  add.s32 %r1, %r1, 1;
  @%p1 bra $INNER;
$REST:
  add.f32 %f1, %f1, %f1;
  @%p1 bra $REST;
  @!%p1 bra.uni $OUTER;
}`;
  expect(mainLoop(ptx, 'nest')).toMatchObject({
    arithmetic: 2,
    doubles: 1,
    globalLoads: 1,
    localLoads: 1,
    barriers: 0,
  });
  expect(mainLoop(ptx, 'flat')).toBeUndefined();
});

const [SHORT, LONG] = [20e6, 300e6];
const round = (time, sensors) => ({ samples: { host: [time] }, sensors });

test.each([
  ['its power cap in one long round of five', 'power cap', LONG, [1500], false, 2000],
  ['its power cap in two long rounds', 'power cap', LONG, [1500, 1600], true, 1550],
  ['its power cap at no cost to its clock', 'power cap', LONG, [1985, 1985, 1985], false, 1985],
  ['a power cap that earlier cases may have left', 'power cap', SHORT, [1500, 1600], false, 2000],
  ['its power cap in every short round', 'power cap', SHORT, Array(5).fill(1500), true, 1500],
  ['heat in two short rounds', 'heat', SHORT, [1500, 1600], true, 1550],
])('a card that meets %s', (_, reason, time, clocks, warned, clockMHz) => {
  const rounds = Array.from({ length: 5 }, (_, at) =>
    round(time, { maxClockMHz: 2000, clockMHz: clocks[at] ?? 2000, throttled: clocks[at] && [reason] }),
  );
  expect(sensorsOver(rounds, 1)).toMatchObject({ throttled: warned ? [reason] : undefined, clockMHz });
});

test("power is the case's own only where the load had lasted", () => {
  const brief = [round(SHORT, { watts: 120 }), round(SHORT, { watts: 130 })];
  expect(sensorsOver(brief, 1)).toMatchObject({ watts: 125, sustained: undefined });
  expect(sensorsOver(brief, 100)).toMatchObject({ watts: 125, sustained: true });
  const held = round(SHORT, { watts: 400, sustained: true });
  expect(sensorsOver([held, ...brief], 1)).toMatchObject({ watts: 400, sustained: true });
});

test.each([
  [{ clockMHz: 1500 }, ['the clock differs (1980 → 1500 MHz)']],
  [{ clockMHz: 1965 }, []],
  [undefined, []],
])('a comparison of 1980 MHz with %j notes %j', (sensors, notes) => {
  const [base, next] = [{ clockMHz: 1980 }, sensors].map((each) =>
    results([timed({}, 1000, { sensors: each })]),
  );
  expect(compare(base, next).cases[0].notes).toEqual(notes);
});
