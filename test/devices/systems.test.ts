// Other operating systems and architectures, as far as a process can pretend to be on one.

import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { libraryNames } from '../../src/core/protocol/system.js';
import { locate } from '../../src/pipeline/devices/oclgrind.js';
import { benchmark, boundOf } from '../suite/support.js';
import { bench, scratch } from '../support/bench.js';
import { OWN_WORKERS } from '../support/workers.js';

function pretend(key: 'platform' | 'arch', value: string) {
  const real = process[key];
  Object.defineProperty(process, key, { value });
  onTestFinished(() => {
    Object.defineProperty(process, key, { value: real });
    vi.unstubAllEnvs();
  });
}

test("on Android the library is sought in the vendor's folders, unless a variable names it", () => {
  pretend('platform', 'android');
  vi.stubEnv('BENCH_OPENCL_LIBRARY', '');
  expect(libraryNames()).toEqual(
    expect.arrayContaining(['/vendor/lib64/libOpenCL.so', '/vendor/lib64/egl/libGLES_mali.so']),
  );
  vi.stubEnv('BENCH_OPENCL_LIBRARY', '/opt/cl.so');
  expect(libraryNames()).toEqual(['/opt/cl.so']);
});

test("on Windows, Oclgrind and a suite's program are found with .exe", () => {
  pretend('platform', 'win32');
  const folder = scratch({ 'bin/oclgrind.exe': '', 'lib/oclgrind-rt-icd.dll': '' });
  vi.stubEnv('PATH', join(folder, 'bin'));
  expect(locate()).toBe(join(folder, 'lib/oclgrind-rt-icd.dll'));
  const suite = benchmark('setup: { program: [./make, make], out: [a] }');
  const [{ command }] = boundOf(suite, { files: { 'make.exe': '' } }).job.setup;
  expect(command).toEqual([expect.stringMatching(/^(\/|\w:).*[/\\]make\.exe$/), 'make']);
});

test('a 32-bit Node is refused by name where a device is needed, and still plans', async () => {
  pretend('arch', 'ia32');
  for (const args of [['run', 'vector-add'], ['devices'], ['doctor']])
    expect(await bench(args, { backend: OWN_WORKERS })).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('a 32-bit Node'),
    });
  expect((await bench(['plan', 'vector-add'])).code).toBe(0);
});
