// `fill: { file }`: a NumPy array, or raw little-endian components.

import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { numpyCode, SCALARS, type ScalarName } from '../../protocol/element.js';
import { InputError, messageOf } from '../../protocol/errors.js';
import { type Files, shown, sizeOfFile } from '../../suite/files.js';

const CHUNK = 2 ** 20;
const MAGIC = '\x93NUMPY';

export interface DataFile {
  /** Where the components start, and how many there are. */
  offset: number;
  count: number;
  hash: string;
}

/** Hashes a file of any size, and keeps its first chunk. */
function scan(path: string): { head: Buffer; hash: string } {
  const hash = createHash('sha256');
  let head: Buffer | undefined;
  try {
    const file = openSync(path, 'r');
    const chunk = Buffer.alloc(CHUNK);
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
      head ??= Buffer.from(chunk.subarray(0, size));
      hash.update(chunk.subarray(0, size));
    }
    closeSync(file);
  } catch (error) {
    throw new InputError(`cannot read ${shown(path)}: ${messageOf(error)}`);
  }
  return { head: head ?? Buffer.alloc(0), hash: hash.digest('hex').slice(0, 16) };
}

function readNumpyHeader(
  head: Buffer,
  scalar: ScalarName,
  refuse: (why: string) => never,
): Omit<DataFile, 'hash'> {
  if (head.length < 12 || head.toString('latin1', 0, MAGIC.length) !== MAGIC) refuse('is not a NumPy file');
  const lengthBytes = head[MAGIC.length] === 1 ? 2 : 4;
  const start = MAGIC.length + 2 + lengthBytes;
  const offset = start + head.readUIntLE(MAGIC.length + 2, lengthBytes);
  const header = head.toString('latin1', start, offset);
  const type = /'descr':\s*'([^']*)'/.exec(header)?.[1];
  const shape = /'shape':\s*\(([\d,\s]*)\)/.exec(header)?.[1]?.match(/\d+/g)?.map(Number) ?? [];
  const wanted = numpyCode(scalar);
  if (type !== `<${wanted}` && type !== `|${wanted}`)
    refuse(
      `holds '${type ?? 'records'}', but the buffer is of ${scalar}: save it with \`.astype('<${wanted}')\``,
    );
  if (/'fortran_order':\s*True/.test(header) && shape.filter((size) => size > 1).length > 1) {
    refuse('is in Fortran order: save `numpy.ascontiguousarray(x)`');
  }
  return { offset, count: shape.reduce((a, b) => a * b, 1) };
}

export function inspectDataFile(path: string, scalar: ScalarName, files: Files): DataFile {
  return files.once(`data ${scalar} ${path}`, () => {
    const refuse = (why: string): never => {
      throw new InputError(`${shown(path)} ${why}`);
    };
    const size = sizeOfFile(path);
    const { head, hash } = scan(path);
    files.hashes.set(path, hash);
    const { bytes } = SCALARS[scalar];
    if (/\.(npz|csv|txt|json)$/i.test(path))
      refuse('is neither a .npy file nor raw components: save it with `numpy.save`');
    const numpy = /\.npy$/i.test(path) || head.toString('latin1', 0, MAGIC.length) === MAGIC;
    const { offset, count } = numpy
      ? readNumpyHeader(head, scalar, refuse)
      : { offset: 0, count: size / bytes };
    if (!Number.isInteger(count))
      refuse(`has ${size} bytes, which is no whole number of ${scalar} components`);
    if (offset + count * bytes > size) refuse('is cut short');
    if (count === 0) refuse('is empty');
    return { offset, count, hash };
  });
}
