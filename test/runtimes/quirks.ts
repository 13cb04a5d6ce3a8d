// Runs the command on PoCL under the layer in quirks.c.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { bench, ROOT, scratch } from '../support/bench.js';

/** Built for each run: a scratch folder ends with its test file, and the loader ignores a layer that is gone. */
function layer() {
  const library = join(scratch(), 'quirks.so');
  execFileSync('cc', ['-shared', '-fPIC', '-o', library, join(ROOT, 'test/runtimes/quirks.c')]);
  return library;
}

export async function benchWith(quirks: string, args: string[], files: Record<string, string>) {
  const cwd = scratch(files);
  return {
    cwd,
    ...(await bench(args, {
      cwd,
      env: { OPENCL_LAYERS: layer(), QUIRKS: quirks, XDG_CACHE_HOME: cwd },
    })),
  };
}

export async function runWith(quirks: string, suite: string, files = {}) {
  const { stdout, stderr } = await benchWith(quirks, ['run', 'suite.yaml', '--json'], {
    'suite.yaml': suite,
    ...files,
  });
  expect(stdout, stderr).not.toBe('');
  const { cases, devices } = JSON.parse(stdout);
  return { device: devices[0], cases: Object.fromEntries(cases.map((each) => [each.benchmark, each])) };
}
