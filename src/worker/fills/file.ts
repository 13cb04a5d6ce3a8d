import { statSync } from 'node:fs';
import { decode, scan } from '../../core/data/data-file.js';
import type { Refuse } from '../../core/data/decoded.js';
import { countOf, isNumpyFill, readInCOrder, readValues } from '../../core/data/numpy-values.js';
import { readInto } from '../../core/data/read-into.js';
import type { PageWriter } from '../../core/expression/fill.js';
import type { Page } from '../../core/expression/scope.js';
import { SCALARS, type ScalarName } from '../../core/protocol/element.js';
import type { Decoding, FileFill, NumpyDecoding } from '../../core/protocol/fills.js';
import type { Allocation } from '../memory/allocations.js';
import { gather } from '../memory/derived.js';
import { copyInto, PAGE_CLASSES, unpack } from '../memory/pages.js';
import { paged } from '../memory/paging.js';
import { Recent } from '../recent.js';
import type { HostContext } from './context.js';

/** Decoding takes far longer than a round of a case, so the last few files are kept. */
const decoded = new Recent<Page>(4);

/** In shared memory, so that one thread decodes for all. */
function decodedValues(fill: FileFill, scalar: ScalarName, refuse: Refuse): Page {
  if (scan(fill.path).hash !== fill.hash) refuse('has changed since the run began');
  const PageClass = PAGE_CLASSES[scalar];
  const shared = (count: number): Page =>
    new PageClass(new SharedArrayBuffer(count * PageClass.BYTES_PER_ELEMENT));
  if (isNumpyFill(fill)) {
    const page = shared(countOf(fill));
    readInCOrder(fill, page, refuse);
    return page;
  }
  const { values } = decode(fill.path, fill.decoding as Exclude<Decoding, NumpyDecoding>, scalar, refuse);
  const page = shared(values.length);
  (page as Float64Array).set(values as Float64Array);
  return page;
}

export function writer(fill: FileFill, { plan }: Allocation, { derived }: HostContext): PageWriter {
  const { path, offset, field, decoding } = fill;
  const { scalar } = plan.type;
  const refuse = (why: string): never => {
    throw new Error(`${path} ${why}`);
  };
  // In Fortran order, the values of one page lie all over the file.
  if (isNumpyFill(fill) && !fill.decoding.fortran)
    return (page, start) => readValues(fill, page, start, refuse);
  if (decoding) {
    const key = `${scalar} ${contentsName(fill)}`;
    const values =
      derived?.get(key) ?? decoded.get(key) ?? decoded.set(key, decodedValues(fill, scalar, refuse));
    derived?.set(key, values);
    return (page, start) => copyInto(page, values.subarray(start, start + page.length));
  }
  if (field) {
    const records = paged({ scalar: 'uchar', width: 1 }, statSync(path).size - offset, (page, start) =>
      readInto(page as Uint8Array, path, offset + start),
    );
    return (page, start) => gather(records, field, page, start);
  }
  const size = SCALARS[scalar].bytes;
  return (page, start) => {
    const bytes = new Uint8Array(page.length * size);
    readInto(bytes, path, offset + start * size);
    copyInto(page, unpack(bytes, scalar));
  };
}

export function contentsName({ hash, offset, field, decoding }: FileFill): string {
  return `file ${hash} ${JSON.stringify([offset, field, decoding])}`;
}
