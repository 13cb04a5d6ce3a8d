import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // These have commands of their own, since they need more than a checkout and a device.
    exclude: ['test/integration/**'],
    // A first OpenCL build on a busy machine takes seconds. No test asserts on speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
