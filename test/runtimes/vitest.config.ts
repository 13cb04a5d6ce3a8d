// One project for each runtime, which is then the only one that the loader sees.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

/** Where install.sh puts conda-forge's runtimes. */
const CONDA = resolve('node_modules/.cache/runtimes');
const REAL = ['test/language/*.system.test.ts', 'test/runtimes/*.runtime.test.ts'];

function project(name: string, include: string[], vendors: string, env = {}) {
  const only = { OCL_ICD_VENDORS: vendors, OCL_ICD_FILENAMES: '', BENCH_TEST_DEVICE: 'cpu' };
  return { extends: true as const, test: { name, include, env: { ...only, ...env } } };
}

function fromConda(name: string, env = {}) {
  const vendors = `${CONDA}/${name}/etc/OpenCL/vendors/`;
  return existsSync(vendors) ? [project(name, REAL, vendors, env)] : [];
}

export default defineConfig({
  test: {
    isolate: false,
    maxWorkers: '100%',
    setupFiles: 'test/support/setup.ts',
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 300_000,
    projects: [
      project('imitated', ['test/runtimes/*.imitated.test.ts'], '/etc/OpenCL/vendors/pocl.icd'),
      project('rusticl', REAL, '/etc/OpenCL/vendors/rusticl.icd', { RUSTICL_ENABLE: 'llvmpipe' }),
      ...fromConda('pocl-7', { TAKES_SPIRV: 'yes' }),
      ...fromConda('intel', {
        TAKES_SPIRV: 'yes',
        TAKES_UNEVEN_GROUPS: 'yes',
        LD_LIBRARY_PATH: `${CONDA}/intel/lib`,
      }),
    ],
  },
});
