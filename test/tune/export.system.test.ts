// `--format header` and `--format tuning`, of scripted searches. The header goes through real compilers.

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, scratch } from '../support/bench.js';
import { STRICT_COMPILERS } from '../support/compilers.js';
import { scripted, scriptedDevice } from '../support/scripted.js';

const ODD = 'Ünï "x" \\ ??/ */ %s';
const SUITE = `
name: my suite
defaults:
  code: 'kernel void k(global int *out) { out[0] = 1; }'
  buffers: { out: { type: int, length: 4 } }
  iterations: 2
  validate: ['out[i] == 1']
benchmarks:
  blur:
    parameters: { n: [64, 1024], TILE: [1, 2, 4, 8], class: fast, gain: 2.0 }
    defines: { TILE: $TILE, TYPE: unsigned int, 'TWICE(x)': 2*x }
    options: -cl-mad-enable
    run: { kernel: k, global: [n, 8], local: [TILE, 2] }
  built-in:
    parameters: { n: [64, 1024] }
    let: { rest: n - 32 }
    defines: { REST: $rest }
    run: { kernel: k, global: n }
`;

/** Milliseconds by TILE. 8 would be the best compromise, but is wrong on one device. */
const TIMES = {
  a: { 1: 1, 2: 1.2, 4: 1.4, 8: 1.05 },
  b: { 1: 1.45, 2: 1.1, 4: 1, 8: 'invalid' },
};

async function tuned(...flags: string[]) {
  const cwd = scratch({ 's.yaml': SUITE });
  const script = ({ device, values: { n, TILE = 1 } }) => {
    const time = n === 1024 && TILE === 2 ? 0.9 : TIMES[device][TILE];
    return time === 'invalid' ? time : 1e6 * time;
  };
  for (const device of [scriptedDevice('a'), scriptedDevice('b', { name: ODD })])
    await bench(['tune', 's.yaml', '--per', 'n', '-o', device.id, ...flags], {
      cwd,
      backend: scripted(script, [device]),
    });
  return cwd;
}

test("the JSON has each device's winner at each size, and the fallback that loses least", async () => {
  const { stdout } = await bench(['report', 'a', 'b', '--format', 'tuning'], { cwd: await tuned() });
  const [blur, builtIn] = JSON.parse(stdout).benchmarks;
  expect([blur.per, blur.compiledIn, builtIn.compiledIn]).toEqual([['n'], [], ['n']]);
  expect(blur.sizes[0]).toMatchObject({
    fixed: { n: 64 },
    winners: [
      { device: 'Device a', parameters: { TILE: 1 }, value: 1e6 },
      { device: ODD, parameters: { TILE: 4 } },
    ],
    fallback: { parameters: { TILE: 2 }, loss: expect.closeTo(0.2), triedOn: ['Device a', ODD] },
  });
  expect(blur.sizes[0].winners[1].launches).toEqual([
    {
      kernel: 'k',
      defines: { TILE: '4', TYPE: 'unsigned int', 'TWICE(x)': '2*x' },
      options: '-cl-mad-enable',
      global: [64, 8],
      local: [4, 2],
    },
  ]);
});

test('the header builds as C and as C++, and looks up by device and nearest size', async () => {
  const cwd = await tuned();
  expect((await bench(['report', 'a', 'b', '--out', 'tuned.h'], { cwd })).code).toBe(0);
  writeFileSync(
    join(cwd, 'main.c'),
    String.raw`#include <stdio.h>
#define TILE 16
#include "tuned.h"
#include "tuned.h"
static void show(const char *device, long long n) {
  const bench_tuned_my_suite_blur *tuned = tuned_my_suite_blur(device, n);
  printf("%d %lld %s %s %d\n", tuned->device != NULL, tuned->param_n, tuned->param_class,
         tuned->launches[0].options, (int)tuned->launches[0].local[0]);
}
int main(int count, char **words) {
  show("  Device a ", 100);
  show("Device a", 300);
  show(words[count - 1], 0);
  show("Device a2", 64);
  fputs(tuned_my_suite_blur(NULL, 64)->launches[0].preamble, stdout);
  printf("%s %d\n", tuned_my_suite_built_in("Device a", 64)->launches[0].options, !tuned_my_suite_built_in("Device a", 65));
  return 0;
}
`,
  );
  for (const [compiler, ...flags] of STRICT_COMPILERS) {
    execFileSync(compiler, [...flags, 'main.c', '-o', 'main'], { cwd });
    expect(execFileSync('./main', [ODD], { cwd, encoding: 'utf8' }).split('\n')).toEqual([
      '1 64 fast -DTILE=1 -cl-mad-enable 1',
      '1 1024 fast -DTILE=2 -cl-mad-enable 2',
      '1 64 fast -DTILE=4 -cl-mad-enable 4',
      '0 64 fast -DTILE=2 -cl-mad-enable 2',
      '#define TYPE unsigned int',
      '#define TWICE(x) 2*x',
      '-DREST=32 1',
      '',
    ]);
  }
});

test('results without a search, or with searches for different aims, are refused', async () => {
  const cwd = await tuned();
  const backend = scripted();
  await bench(['run', 's.yaml', '--rounds', '1', '-o', 'sweep'], { cwd, backend });
  await bench(['tune', 's.yaml', '--per', 'n', '--bound', 'time < 1ns', '-o', 'bounded'], { cwd, backend });
  const said = async (...paths: string[]) => {
    const { code, stderr } = await bench(['report', ...paths, '--format', 'header'], { cwd });
    return `${code} ${stderr}`;
  };
  expect(await said('sweep')).toMatch(/^2 .*hold no search/);
  expect(await said('bounded')).toMatch(/^2 .*no search in these results has a winner/);
  expect(await said('b', 'bounded')).toMatch(/^2 .*the best time per n, and for the best time with time </);
});

test("a winner says that the source's own definition of a macro must go", async () => {
  const cwd = scratch({
    's.yaml': `benchmarks:
      k:
        code: "#define TILE 4\\nkernel void k(global int *y) { *y = TILE; }"
        parameters: { TILE: [1] }
        redefines: [TILE]
        buffers: { y: { type: int, length: 1 } }
        run: { kernel: k, global: 1 }
        validate: y[0] == TILE`,
  });
  const { stdout } = await bench(['tune', 's.yaml', '-o', 'out'], { cwd, backend: scripted(() => 1e6) });
  expect(stdout).toContain('-DTILE=1 # once the source no longer defines TILE');
  await bench(['report', 'out', '--out', 't.h'], { cwd });
  expect(readFileSync(join(cwd, 't.h'), 'utf8')).toContain("Take the source's own #define TILE out");
});
