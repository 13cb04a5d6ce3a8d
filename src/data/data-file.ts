// A data file as the fill of a buffer, in any of its formats.

import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import {
  type ElementType,
  layoutOf,
  numpyCode,
  SCALARS,
  type ScalarName,
  sizeOf,
  typeName,
} from '../protocol/element.js';
import type { Decoding, FileFill, Fill } from '../protocol/fills.js';
import { type Field, fieldsOf } from '../protocol/struct.js';
import type { Decoded } from './decoded.js';
import { fieldsIn, holdsScalar, isNumpy, type Refuse, readNumpyHeader } from './numpy.js';
import { decodePng, isPng } from './png.js';
import { decodeTable, MAX_TABLE_BYTES } from './table.js';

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

export interface FileOptions extends Omit<Extract<Decoding, { format: 'table' }>, 'format'> {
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
  if (/\.(csv|tsv|txt)$/i.test(path)) return 'table';
  if (/\.(npz|json|xlsx?|ods|jpe?g|gif|bmp|tiff?|webp)$/i.test(path))
    refuse(
      'is in a format that cannot be read: save it as .npy, .csv or .png, or take its bytes with `format: raw`',
    );
  return 'raw';
}

export function decode({ path, decoding }: FileFill, scalar: ScalarName, refuse: Refuse): Decoded {
  return decoding?.format === 'png'
    ? decodePng(readFileSync(path), scalar, decoding.channels, refuse)
    : decodeTable(readFileSync(path), scalar, decoding ?? {}, refuse);
}

function ofRecords(whole: FileFill, fields: Field[]): Fill {
  return { kind: 'fields', fields: fields.map((field) => [field.path, { ...whole, field }]), reads: [] };
}

function readNumpy(
  file: ScannedFile,
  whole: FileFill,
  type: ElementType,
  refuse: Refuse,
): Omit<FileContents, 'format'> {
  const array = readNumpyHeader(file.head, refuse);
  const { scalar, struct, width } = type;
  const { offset, description } = array;
  const fields = struct && fieldsIn(array, fieldsOf(struct), refuse);
  if (!struct && !holdsScalar(description, scalar))
    refuse(
      typeof description === 'string'
        ? `holds '${description}', but the buffer is of ${scalar}: save it with \`.astype('<${numpyCode(scalar)}')\``
        : `holds records, but the buffer is of ${scalar}: declare them under \`structs\``,
    );
  const items = array.shape.reduce((a, b) => a * b, 1);
  if (offset + items * (fields?.[0]?.stride ?? SCALARS[scalar].bytes) > file.size) refuse('is cut short');
  const sides = width > 1 ? array.shape.slice(0, -1) : array.shape;
  return {
    fill: fields ? ofRecords({ ...whole, offset }, fields) : { ...whole, offset },
    count: items * (struct?.size ?? 1),
    shape:
      (width === 1 || array.shape.at(-1) === width) && sides.length <= 3 ? sides.toReversed() : undefined,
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
    fill: struct ? ofRecords(whole, fieldsOf(struct)) : whole,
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
  const fill = {
    ...whole,
    decoding: format === 'png' ? { format, channels: components } : { format, columns, header },
  };
  const { values, across, rows } = decode(fill, type.scalar, refuse);
  const hasRows = format === 'png' || (across > components && across % components === 0);
  return { fill, count: values.length, shape: hasRows ? [across / components, rows] : undefined, format };
}
