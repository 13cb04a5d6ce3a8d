// A data file as the fill of a buffer, in any of its formats.

import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import {
  type ElementType,
  layoutOf,
  SCALARS,
  type ScalarName,
  sizeOf,
  typeName,
} from '../protocol/element.js';
import type { Decoding, FileFill, Fill, NumpyDecoding, TableOptions } from '../protocol/fills.js';
import { fieldsOf } from '../protocol/struct.js';
import type { Decoded, Refuse } from './decoded.js';
import { refuseForeign } from './foreign.js';
import { fieldsIn, isNumpy, numbersIn, readNumpyHeader, type StoredField } from './numpy.js';
import { holdsBits, requireFit } from './numpy-values.js';
import { decodePng, isPng } from './png.js';
import { decodeTable, MAX_TABLE_BYTES } from './table/table.js';

const CHUNK = 2 ** 20;

export const FORMATS = ['npy', 'raw', 'png', 'table'] as const;
export type Format = (typeof FORMATS)[number];

export interface ScannedFile {
  path: string;
  size: number;
  /** Its first megabyte. */
  head: Buffer;
  hash: string;
}

export interface FileOptions extends TableOptions {
  format?: Format;
}

export interface FileContents {
  fill: Fill;
  /** In components. */
  count: number;
  /** In elements, width first, where the file has rows. */
  shape?: number[];
  format: Format;
}

/** Hashes a file of any size. */
export function scan(path: string): ScannedFile {
  const hash = createHash('sha256');
  const [file, chunk] = [openSync(path, 'r'), Buffer.allocUnsafe(CHUNK)];
  let [head, size] = [Buffer.alloc(0), 0];
  try {
    for (let read = readSync(file, chunk); read > 0; read = readSync(file, chunk)) {
      if (size === 0) head = Buffer.from(chunk.subarray(0, read));
      hash.update(chunk.subarray(0, read));
      size += read;
    }
  } finally {
    closeSync(file);
  }
  return { path, size, head, hash: hash.digest('hex').slice(0, 16) };
}

/** Whether it begins with printable text that has a digit in it. Binary numbers hardly ever do. */
export function looksLikeText({ head }: ScannedFile): boolean {
  const text = new TextDecoder().decode(head.subarray(0, 4096), { stream: true });
  return /\d/.test(text) && !/[^\P{Cc}\t\n\r]|\uFFFD/u.test(text);
}

function formatOf({ path, head }: ScannedFile, refuse: Refuse): Format {
  if (/\.npy$/i.test(path) || isNumpy(head)) return 'npy';
  if (/\.png$/i.test(path) || isPng(head)) return 'png';
  refuseForeign(path, head, refuse);
  return /\.(csv|tsv|txt)$/i.test(path) ? 'table' : 'raw';
}

export function decode(
  path: string,
  decoding: Exclude<Decoding, NumpyDecoding>,
  scalar: ScalarName,
  refuse: Refuse,
): Decoded {
  return decoding.format === 'png'
    ? decodePng(readFileSync(path), scalar, decoding.channels, refuse)
    : decodeTable(readFileSync(path), scalar, decoding, refuse);
}

function ofRecords(fills: FileFill[]): Fill {
  return { kind: 'fields', fields: fills.map((fill) => [fill.field?.path as string, fill]), reads: [] };
}

function readNumpy(
  file: ScannedFile,
  whole: FileFill,
  type: ElementType,
  refuse: Refuse,
): Omit<FileContents, 'format'> {
  const array = readNumpyHeader(file.head, refuse);
  const { struct, width } = type;
  const { offset, shape, fortran } = array;
  const fields = struct ? fieldsIn(array, fieldsOf(struct), refuse) : [numbersIn(array, type, refuse)];
  const { stride, offsets } = fields[0] as StoredField;
  const items = shape.reduce((a, b) => a * b, 1);
  if (offset + items * stride > file.size) refuse('is cut short');
  const fills = fields.map(({ code, ...field }): FileFill => {
    if (holdsBits(code, field.scalar) && code[0] !== '>' && !fortran)
      return { ...whole, offset, ...(struct && { field }) };
    const fill = { ...whole, offset, field, decoding: { format: 'npy', code, shape, fortran } } as const;
    requireFit(fill, refuse);
    return fill;
  });
  // The two parts of a complex number are one more side of the array.
  const all = !struct && offsets.length === 2 ? [...shape, 2] : shape;
  const sides = width > 1 ? all.slice(0, -1) : all;
  return {
    fill: struct ? ofRecords(fills) : (fills[0] as FileFill),
    count: items * (struct?.size ?? offsets.length),
    shape: (width === 1 || all.at(-1) === width) && sides.length <= 3 ? sides.toReversed() : undefined,
  };
}

/** Components without padding, or structs as they lie in a device's memory. */
function readRaw(
  file: ScannedFile,
  whole: FileFill,
  type: ElementType,
  refuse: Refuse,
): Omit<FileContents, 'format'> {
  const { scalar, struct } = type;
  if (file.size % (struct ? sizeOf(type) : SCALARS[scalar].bytes) !== 0) {
    const hint = looksLikeText(file) ? ': it looks like text, which takes `format: table`' : '';
    refuse(
      `has ${file.size} bytes, which is no whole number of ${struct ? typeName(type) : `${scalar} components`}${hint}`,
    );
  }
  return {
    fill: struct ? ofRecords(fieldsOf(struct).map((field) => ({ ...whole, field }))) : whole,
    count: file.size / SCALARS[scalar].bytes,
  };
}

export function contentsOf(
  file: ScannedFile,
  type: ElementType,
  options: FileOptions,
  refuse: Refuse,
): FileContents {
  const { path, hash, size } = file;
  const { format = formatOf(file, refuse), columns, header } = options;
  if (size === 0) refuse('is empty');
  if (format !== 'table' && (columns || header)) refuse('is not a table, so it has no `columns` or `header`');
  const whole: FileFill = { kind: 'file', path, hash, offset: 0 };
  if (format === 'npy' || format === 'raw') {
    const contents = (format === 'npy' ? readNumpy : readRaw)(file, whole, type, refuse);
    return contents.count > 0 ? { ...contents, format } : refuse('is empty');
  }
  if (type.struct) refuse('cannot fill whole structs: fill each of their `fields` from it');
  if (format === 'table' && size > MAX_TABLE_BYTES)
    refuse(
      `is larger than the limit of ${MAX_TABLE_BYTES / 2 ** 20} MiB for a table: save it with \`numpy.save\``,
    );
  const { components } = layoutOf(type);
  const decoding = format === 'png' ? { format, channels: components } : { format, columns, header };
  const { values, across, rows } = decode(path, decoding, type.scalar, refuse);
  const fill = { ...whole, decoding };
  const hasRows = format === 'png' || (across > components && across % components === 0);
  return { fill, count: values.length, shape: hasRows ? [across / components, rows] : undefined, format };
}
