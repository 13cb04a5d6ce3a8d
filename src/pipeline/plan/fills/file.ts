import { contentsOf, FORMATS, looksLikeText, type ScannedFile, scan } from '../../../core/data/data-file.js';
import { InputError, messageOf } from '../../../core/protocol/errors.js';
import { type Files, shown, sizeOfFile } from '../../suite/files.js';
import type { FileSpec } from '../../suite/fills/file.js';
import { allKnown, type Binder } from '../bind/binder.js';
import type { FillTarget } from '../bind/values.js';
import type { BoundFill } from './bound-fill.js';

/** Makes a file one of those that a resumed run must find unchanged. */
export function scanned(path: string, files: Files): ScannedFile {
  sizeOfFile(path);
  try {
    const file = scan(path);
    files.remember(path, file.hash);
    return file;
  } catch (error) {
    throw new InputError(`cannot read ${shown(path)}: ${messageOf(error)}`);
  }
}

export function bind(spec: FileSpec, binder: Binder, { type }: FillTarget): BoundFill | undefined {
  const format = spec.format && binder.choice(spec.format, FORMATS);
  const columns = spec.columns && allKnown(spec.columns.map((column) => binder.text(column)));
  const header = binder.condition(spec.header, false);
  return binder.file(spec.path, (path, files) => {
    if (!type || (spec.format && !format) || (spec.columns && !columns) || header === undefined)
      return undefined;
    const options = { format, columns, header };
    return files.once(`data ${JSON.stringify([path, type, options])}`, (): BoundFill => {
      const file = scanned(path, files);
      const contents = contentsOf(file, type, options, (why) => {
        throw new InputError(`${shown(path)} ${why}`);
      });
      const { fill, count, shape } = contents;
      const misread = contents.format === 'raw' && !format && looksLikeText(file);
      const warning = {
        code: 'raw-text',
        message: `${shown(path)} looks like text, but its bytes are taken for raw ${type.struct?.name ?? type.scalar} data`,
        remedy: 'add `format: table` to read its numbers, or `format: raw` if its bytes are meant',
      };
      return {
        fill,
        data: { count, repeats: false, shape, format: contents.format },
        warnings: misread ? [warning] : [],
      };
    });
  });
}
