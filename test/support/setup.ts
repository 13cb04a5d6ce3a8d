// Runs ahead of each test file. No file meets the worker or the folders of another.

import { afterAll } from 'vitest';
import { removeScratchFolders } from './bench.js';
import { closeSharedWorkers } from './workers.js';

afterAll(async () => {
  await closeSharedWorkers();
  removeScratchFolders();
});
