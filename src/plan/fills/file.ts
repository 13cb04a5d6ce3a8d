import type { FileSpec } from '../../suite/fills/file.js';
import type { Binder } from '../bind/binder.js';
import type { FillTarget } from '../bind/values.js';
import type { BoundFill } from './bound-fill.js';
import { inspectDataFile } from './data-file.js';

export function bind(spec: FileSpec, binder: Binder, { scalar }: FillTarget): BoundFill | undefined {
  return binder.file(spec.path, (path, files) => {
    if (!scalar) return undefined;
    const { offset, count, hash } = inspectDataFile(path, scalar, files);
    return { fill: { kind: 'file', path, offset, hash }, data: { count, repeats: false } };
  });
}
