// `--dump`: buffers as NumPy files, and pictures as PNG too.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodePng, MAX_PIXELS } from '../../core/data/png.js';
import { PAGE, type PagedContents } from '../../core/expression/scope.js';
import { componentsOf, isFloat } from '../../core/protocol/element.js';
import { type BufferPlan, shapeOf } from '../../core/protocol/job.js';
import { saveNumpy } from '../memory/save-numpy.js';
import type { OpenCase } from '../open-case.js';
import { plainView } from '../validation/views.js';

/** Images of floats are saved as shades from 0 to 1. A plain buffer with rows is a picture only if it holds bytes. */
function savePicture(folder: string, plan: BufferPlan, contents: PagedContents): void {
  const { name, type, length, image } = plan;
  const [width, height, depth] = shapeOf(plan);
  const scaled = image && isFloat(type.scalar);
  const fits =
    scaled ||
    ((type.scalar === 'uchar' || (image && type.scalar === 'ushort')) && !type.struct && type.width <= 4);
  if (!fits || !width || !height || depth || length > MAX_PIXELS) return;
  const values = new (type.scalar === 'ushort' ? Uint16Array : Uint8Array)(componentsOf(plan));
  for (let start = 0; start < values.length; start += PAGE) {
    const page = contents.load(start / PAGE) as Float32Array;
    values.set(scaled ? new Uint8ClampedArray(page.map((shade) => 255 * shade)) : page, start);
  }
  writeFileSync(join(folder, `${name}.png`), encodePng(values, width, height));
}

/** Where `--dump` asks for it: these buffers, and the starting contents of those in `old`. */
export function dumpBuffers(open: OpenCase, names: string[], old: string[] = []): void {
  const folder = open.request.dump;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  for (const buffer of [
    ...names.map((name) => ({ name, old: false })),
    ...old.map((name) => ({ name, old: true })),
  ]) {
    const plan = { ...open.memory.get(buffer.name).plan, name: buffer.name + (buffer.old ? '.old' : '') };
    saveNumpy(folder, plan, plainView(open)(buffer));
    savePicture(folder, plan, plainView(open)(buffer));
  }
}
