import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkerProcess } from '../../dist/pipeline/devices/worker-process.js';
import { runSuite, scratch } from '../support/bench.js';
import { countingSuite, shared } from '../support/running.js';
import { OWN_WORKERS } from '../support/workers.js';

const KERNELS = `
kernel void good(global int *a) { a[get_global_id(0)] = 7; }
kernel void wild(global int *a) { a[1L << 44] = 7; }
kernel void spin(volatile global int *a) { for (;;) a[0] = 7; }
kernel void slip(global int *a) { a[get_global_id(0)] = get_global_id(0) == 41 ? 8 : 7; }
kernel void over(global int *a) { a[get_global_id(0)] = a[get_global_id(0) + 1] = 7; }
kernel void late(global int *a, global int *calls) {
  if (get_global_id(0) == 0 && calls[0]++ > 0) a[64] = 7;
  a[get_global_id(0)] = 7;
}
kernel void aligned(global int *a) { a[get_global_id(0)] = 7 + (ulong)a % 128; }
kernel void talk(global int *a) { if (get_global_id(0) == 3) printf("item %d speaks\\n", 3); a[get_global_id(0)] = 7; }
kernel void flood(global int *a) {
  for (int line = 0; line < 200; line++) printf("%099d\\n", line);
  a[get_global_id(0)] = 7;
}
`;

// The compiler waits for ever on a header that is a pipe, at no cost to the other tests.
const suite = (pipe: string) => `
defaults:
  source: kernels.cl
  buffers:
    a: { type: int, length: 64 }
    calls: { type: int, length: 1, fill: 0 }
  validate:
    - a[i] == 7
  iterations: 2
  warmup: 0
benchmarks:
  first: { run: { kernel: good, global: 64 } }
  spin: { run: { kernel: spin, global: 64 }, timeout: 1s }
  wild: { run: { kernel: wild, global: 64 } }
  slip: { run: { kernel: slip, global: 64 }, bytes: 256 }
  over: { run: { kernel: over, global: 64 } }
  late: { run: { kernel: late, global: 64 } }
  aligned: { run: { kernel: aligned, global: 64 } }
  talk: { run: { kernel: talk, global: 64 } }
  flood: { run: { kernel: flood, global: 64 }, iterations: 1 }
  quiet: { run: { kernel: good, global: 64 } }
  file:
    source: [kernels.cl, my kernels/broken.cl]
    defines: { ONE: 1, TWO: 2 }
    run: { kernel: good, global: 64 }
  inline:
    code: |
      kernel void good(global int *a) {
        a[0] = inline_typo;
      }
    run: { kernel: good, global: 64 }
  stuck:
    code: |
      #define HEADER "${pipe}"
      #include HEADER
    timeout: 1s
    run: { kernel: good, global: 64 }
  last: { run: { kernel: good, global: 64 } }
`;

const run = shared(async () => {
  const pipe = join(scratch(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const files = {
    'kernels.cl': KERNELS,
    'my kernels/broken.cl': '// One.\n// Two.\nconstant int x = file_typo;\n',
  };
  return runSuite(suite(pipe), { files, backend: OWN_WORKERS });
});

async function caseOf(name: string) {
  return (await run()).cases.find(({ benchmark }) => benchmark === name);
}

function failure(status: string, message: RegExp) {
  return { status, message: expect.stringMatching(message) };
}

test('a bad case costs that case alone, and the exit code is 1', async () => {
  const { cases, code, results } = await run();
  const good = cases.filter(({ status }) => status === 'ok').map(({ benchmark }) => benchmark);
  expect(good).toEqual(['first', 'late', 'aligned', 'talk', 'flood', 'quiet', 'last']);
  expect([code, cases.length, results.run?.complete]).toEqual([1, 14, true]);
});

test('no failed case has a figure', async () => {
  for (const each of (await run()).cases.filter(({ status }) => status !== 'ok'))
    expect(Object.keys(each).filter((key) => ['time', 'metrics', 'samples'].includes(key))).toEqual([]);
});

test('a crash names its signal', async () => {
  expect(await caseOf('wild')).toMatchObject(failure('crashed', /SIGSEGV during the validation/));
});

test('a case is not blamed for a crash that it does not repeat in a fresh worker', async () => {
  const { ask: send } = WorkerProcess.prototype;
  const ask = vi.spyOn(WorkerProcess.prototype, 'ask');
  onTestFinished(() => ask.mockRestore());
  const workers: unknown[] = [];
  ask.mockImplementation(function (type, ...rest) {
    const answer = send.call(this, type, ...rest);
    if (type === 'run' && workers.push(this) === 2) void this.kill();
    return answer;
  });
  const { cases } = await runSuite(countingSuite('[1, 2]'), { args: ['--rounds', '1'] });
  expect(cases.map(({ status }) => status)).toEqual(['ok', 'ok']);
  expect(workers.map((worker) => worker === workers[0])).toEqual([true, true, false]);
});

test('an endless kernel and an endless build time out', async () => {
  expect(await caseOf('spin')).toMatchObject(failure('timeout', /validation took longer than 1 s/));
  expect(await caseOf('stuck')).toMatchObject(failure('timeout', /build took longer than 1 s/));
});

test("a failed build points at the user's file and line", async () => {
  const line =
    suite('')
      .split('\n')
      .findIndex((text) => text.includes('inline_typo')) + 1;
  expect(await caseOf('file')).toMatchObject(failure('error', /my kernels\/broken\.cl:3:18.*file_typo/));
  expect(await caseOf('inline')).toMatchObject(
    failure('error', new RegExp(`suite\\.yaml:${line}:.*inline_typo`)),
  );
});

test('one wrong element is given with its index and both values', async () => {
  expect(await caseOf('slip')).toMatchObject({
    ...failure('invalid', /1 of 64 points; its largest error is 1\n.*i=41: expected 7, actual 8/),
    checks: [{ failures: 1, mismatches: [{ index: { i: 41 }, expected: '7', actual: '8' }] }],
  });
});

test('a write past a buffer names it', async () => {
  expect(await caseOf('over')).toMatchObject(failure('invalid', /past the end of `a`: up to 4 bytes/));
});

test('a write past a buffer that only leftovers cause has the case timed from its starting contents', async () => {
  expect((await caseOf('late'))?.warnings).toContainEqual(
    expect.objectContaining({
      code: 'reset',
      message: expect.stringMatching(/`calls`.*write outside a buffer/),
    }),
  );
});

test('what a kernel prints is kept with its case, and nowhere else', async () => {
  expect((await caseOf('talk'))?.output).toMatch(/^(item 3 speaks\n)+$/);
  expect((await caseOf('quiet'))?.output).toBeUndefined();
  const { stdout, stderr } = await run();
  expect(stdout.split('\n').filter((line) => line.includes('item 3 speaks'))).toHaveLength(1);
  expect(stderr).not.toContain('speaks');
});

test('a flood of printing is capped', async () => {
  expect((await caseOf('flood'))?.output).toMatch(/^[\d\n]{8192}\n\[the rest is left out\]$/);
});
