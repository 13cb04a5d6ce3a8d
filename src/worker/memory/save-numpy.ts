// A buffer as a NumPy file, for `--dump` and for programs.

import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { numpyHeader, savedBytes } from '../../core/data/numpy.js';
import { PAGE, type PagedContents } from '../../core/expression/scope.js';
import { componentsOf, sizeOf } from '../../core/protocol/element.js';
import { type BufferPlan, shapeOf } from '../../core/protocol/job.js';
import { pack } from './pages.js';

export function saveNumpy(folder: string, plan: BufferPlan, contents: PagedContents): void {
  const path = join(folder, `${plan.name}.npy`);
  const [saved, size] = [savedBytes(plan.type), sizeOf(plan.type)];
  const isSaved = new Uint8Array(size);
  for (const offset of saved ?? []) isSaved[offset] = 1;
  writeFileSync(path, numpyHeader(plan.type, shapeOf(plan).toReversed()));
  for (let start = 0; start < componentsOf(plan); start += PAGE) {
    const bytes = pack(contents.load(start / PAGE), plan.type.scalar);
    appendFileSync(path, saved ? bytes.filter((_, at) => isSaved[(start + at) % size]) : bytes);
  }
}
