// `--dump`: a buffer as a NumPy file.

import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PAGE, type PagedContents } from '../../expression/scope.js';
import { componentsOf } from '../../protocol/element.js';
import type { BufferPlan } from '../../protocol/job.js';
import { numpyHeader } from '../../protocol/numpy.js';
import { pack } from '../memory/pages.js';

function header({ type, length, image }: BufferPlan): Buffer {
  const shape = [...(image?.shape.toReversed() ?? [length]), ...(type.width > 1 ? [type.width] : [])];
  return numpyHeader(type.scalar, shape);
}

export function dump(folder: string, plan: BufferPlan, contents: PagedContents): void {
  const path = join(folder, `${plan.name}.npy`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, header(plan));
  for (let page = 0; page * PAGE < componentsOf(plan); page++) {
    appendFileSync(path, pack(contents.load(page), plan.type.scalar));
  }
}
