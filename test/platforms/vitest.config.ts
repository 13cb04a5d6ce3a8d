// The tests that start an emulator. The `*.windows.test.ts` files run inside one.

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/platforms/{arm64,wine}.test.ts'],
    maxWorkers: '100%',
    setupFiles: 'test/support/setup.ts',
    server: { deps: { external: [/\/dist\//] } },
    // One test holds a whole `npm test`.
    testTimeout: 1_200_000,
  },
});
