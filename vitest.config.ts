import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

/** Tests that need an OpenCL driver, Oclgrind or a browser. All others need Node alone. */
const SYSTEM = 'test/**/*.system.test.ts';
/** A folder with no driver and no program in it. */
const NOTHING = fileURLToPath(new URL('test/support/', import.meta.url));
const WINDOWS = process.platform === 'win32';
/** The other system tests drive programs of Linux. */
const ON_WINDOWS = ['test/language/*.system.test.ts', 'test/platforms/*.windows.test.ts'];

/** Few users of Windows have PoCL. */
function firstDevice(): string | undefined {
  const { stdout } = spawnSync(process.execPath, ['dist/cli/main.js', 'devices', '--json'], {
    encoding: 'utf8',
  });
  return JSON.parse(stdout || '[]')[0]?.id;
}

if (WINDOWS) process.env.BENCH_TEST_DEVICE ??= firstDevice() ?? 'pocl';

export default defineConfig({
  test: {
    // Test files share a process on each core, so that a module is loaded once and not for each file.
    // A test must therefore put back whatever global state it changes. It may not reset or mock modules,
    // since koffi can be configured only once in a process.
    isolate: false,
    maxWorkers: '100%',
    setupFiles: 'test/support/setup.ts',
    // Node would read these certificates in every process that a test starts, and none uses the network.
    env: { NODE_EXTRA_CA_CERTS: '' },
    server: {
      deps: {
        // Node loads the built command itself, as it does for a user.
        external: [/\/dist\//],
      },
    },
    // A first OpenCL build on a busy machine takes seconds. No test asserts on speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    tags: [{ name: 'long', description: 'Tries thousands of generated inputs, or replays whole searches.' }],
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          // Those in test/integration, test/platforms and test/runtimes have commands of their own.
          exclude: [
            SYSTEM,
            'test/integration/**',
            'test/platforms/**',
            'test/runtimes/**',
            ...(WINDOWS ? ['test/slurm/script.test.ts'] : []),
          ],
          // What is installed is hidden, so that a test in the wrong tier fails on every machine.
          env: {
            OCL_ICD_VENDORS: NOTHING,
            OCL_ICD_FILENAMES: '',
            PATH: NOTHING,
            CHROMIUM: NOTHING,
            // Windows lists its drivers in the registry.
            ...(WINDOWS && { BENCH_OPENCL_LIBRARY: NOTHING }),
          },
        },
      },
      { extends: true, test: { name: 'system', include: WINDOWS ? ON_WINDOWS : [SYSTEM] } },
    ],
  },
});
