// The header of a NumPy file, read and written.

import { type ElementType, isFloat, numpyCode, SCALARS, type ScalarName } from '../protocol/element.js';
import { type Field, fieldsOf } from '../protocol/struct.js';
import { listNames } from '../protocol/wording.js';
import type { Refuse } from './decoded.js';

const MAGIC = '\x93NUMPY';
const ALIGNMENT = 64;

/** A scalar type such as `<f4`, or the fields of a record. A field's name may come with a title before it. */
type Description = string | [name: string | string[], type: Description, shape?: number[]][];

export interface NumpyArray {
  /** Where the data begins. */
  offset: number;
  shape: number[];
  description: Description;
  /** Whether the order is Fortran's, and differs from C's. */
  fortran: boolean;
}

export function isNumpy(head: Buffer): boolean {
  return head.toString('latin1', 0, MAGIC.length) === MAGIC;
}

const JSON_FOR: Record<string, string> = { '(': '[', ')': ']', True: 'true', False: 'false' };

/** The header is a Python literal, which differs from JSON in its quotes, tuples, booleans and last commas. */
function parseLiteral(text: string): { descr: Description; fortran_order: boolean; shape: number[] } {
  return JSON.parse(
    text.replace(/'([^']*)'|,\s*(?=[)\]}])|[()]|True|False/g, (token, quoted?: string) =>
      quoted === undefined ? (JSON_FOR[token] ?? '') : JSON.stringify(quoted),
    ),
  );
}

/** `head` is the start of the file. */
export function readNumpyHeader(head: Buffer, refuse: Refuse): NumpyArray {
  if (head.length < 12 || !isNumpy(head)) refuse('is not a NumPy file');
  const lengthBytes = head[MAGIC.length] === 1 ? 2 : 4;
  const start = MAGIC.length + 2 + lengthBytes;
  const offset = start + head.readUIntLE(MAGIC.length + 2, lengthBytes);
  let header: ReturnType<typeof parseLiteral>;
  try {
    header = parseLiteral(head.toString('utf8', start, offset));
    if (!header.descr || !header.shape.every(Number.isSafeInteger)) throw new Error('no array');
    placesIn(header.descr);
  } catch {
    return refuse('has a damaged header');
  }
  const { descr: description, shape } = header;
  const fortran = header.fortran_order && shape.filter((size) => size > 1).length > 1;
  return { offset, shape, description, fortran };
}

/** The most components of a record that are listed. No struct has more. */
const MOST_COMPONENTS = 2 ** 16;

/** Each scalar field of a record with its NumPy type and its offsets, and the bytes of the record. */
function placesIn(description: Description): {
  size: number;
  places: { path: string; code: string; offsets: number[] }[];
} {
  if (typeof description === 'string') {
    const size = Number(/\d+/.exec(description)?.[0] ?? 0) * (description[1] === 'U' ? 4 : 1);
    return { size, places: [{ path: '', code: description, offsets: [0] }] };
  }
  let size = 0;
  const places = description.flatMap(([names, type, shape = []]) => {
    const [name = '', inner, start] = [[names].flat().at(-1), placesIn(type), size];
    const count = shape.reduce((a, b) => a * b, 1);
    size += count * inner.size;
    const starts = Array.from(
      { length: Math.min(count, MOST_COMPONENTS) },
      (_, place) => start + place * inner.size,
    );
    return inner.places.map(({ path, code, offsets }) => ({
      path: path ? `${name}.${path}` : name,
      code,
      offsets: starts
        .slice(0, Math.ceil(MOST_COMPONENTS / offsets.length))
        .flatMap((each) => offsets.map((within) => each + within)),
    }));
  });
  return { size, places };
}

/** Where the components of a buffer, or of one field, lie in each item of an array, and their type there. */
export interface StoredField extends Field {
  code: string;
}

/** A complex number is two floats. */
function componentsAt(code: string, offsets: number[]): Pick<StoredField, 'code' | 'offsets'> {
  const bytes = Number(code.slice(2)) / 2;
  return code[1] === 'c'
    ? { code: `${code[0]}f${bytes}`, offsets: offsets.flatMap((offset) => [offset, offset + bytes]) }
    : { code, offsets };
}

/** `place` is where in the file they are, and `width` how many components an element or a field has. */
function requireNumbers(
  code: string,
  scalar: ScalarName,
  width: number,
  place: string,
  refuse: Refuse,
): void {
  if (!/^[<>|](b1|[iu][1248]|f[248]|c8|c16)$/.test(code))
    refuse(
      `holds '${code}'${place}, which cannot be read as ${scalar}: save it with \`.astype('${numpyCode(scalar)}')\``,
    );
  if (code[1] === 'c' && (!isFloat(scalar) || width % 2 !== 0))
    refuse(
      `holds complex numbers${place}: give them the type \`float2\` or \`double2\`, or save their \`.real\` part`,
    );
}

/** For an array that fills a buffer of scalars or vectors. */
export function numbersIn(
  { description }: NumpyArray,
  { scalar, width }: ElementType,
  refuse: Refuse,
): StoredField {
  if (typeof description !== 'string')
    return refuse(`holds records, but the buffer is of ${scalar}: declare them under \`structs\``);
  requireNumbers(description, scalar, width, '', refuse);
  return { path: '', scalar, stride: placesIn(description).size, ...componentsAt(description, [0]) };
}

/**
 * Where each field of a struct lies in the file's records. Fields are matched by name, so padding and order
 * may differ. A vector may be a record of its components, as in PyOpenCL's types.
 */
export function fieldsIn<All extends Field[]>(
  { description }: NumpyArray,
  wanted: [...All],
  refuse: Refuse,
): { [At in keyof All]: StoredField } {
  if (typeof description === 'string')
    return refuse(`holds '${description}', but the buffer is of structs: save an array of records`);
  const { size, places } = placesIn(description);
  // NumPy pickles the whole array then.
  if (places.some(({ code }) => code[1] === 'O')) refuse('has a field of Python objects: save it without');
  return wanted.map((field) => {
    const own = places.filter(
      ({ path }) =>
        path === field.path || (path.startsWith(`${field.path}.`) && !/\.(padding\d+)?$/.test(path)),
    );
    if (own.length === 0)
      refuse(
        `has no field \`${field.path}\`: it has ${listNames(places.map(({ path }) => path).filter(Boolean))}`,
      );
    const [first, other] = [...new Set(own.map(({ code }) => code))] as [string, string?];
    if (other)
      refuse(`holds both '${first}' and '${other}' in \`${field.path}\`: give its components one type`);
    requireNumbers(first, field.scalar, field.offsets.length, ` in \`${field.path}\``, refuse);
    const { code, offsets } = componentsAt(
      first,
      own.flatMap((place) => place.offsets).sort((a, b) => a - b),
    );
    if (offsets.length !== field.offsets.length)
      refuse(
        `has ${offsets.length} components in \`${field.path}\`, but that field has ${field.offsets.length}`,
      );
    return { ...field, stride: size, offsets, code };
  }) as { [At in keyof All]: StoredField };
}

function tuple(sizes: number[]): string {
  return `(${sizes.join(', ')},)`;
}

function describe({ scalar, struct }: ElementType): string {
  if (!struct) return `'<${numpyCode(scalar)}'`;
  const members = struct.members.map(({ name, type, dimensions }) => {
    const shape = [...dimensions, ...(type.width > 1 ? [type.width] : [])];
    return `('${name}', ${describe(type)}${shape.length > 0 ? `, ${tuple(shape)}` : ''})`;
  });
  return `[${members.join(', ')}]`;
}

/** The bytes of a struct that are saved, in order. Padding is left out, as it is from a 3-vector. */
export function savedBytes({ struct }: ElementType): number[] | undefined {
  return (
    struct &&
    fieldsOf(struct)
      .flatMap(({ scalar, offsets }) =>
        offsets.flatMap((offset) =>
          Array.from({ length: SCALARS[scalar].bytes }, (_, byte) => offset + byte),
        ),
      )
      .sort((a, b) => a - b)
  );
}

/** What stands ahead of the elements in a file. `sides` are in NumPy's order, with the width last. */
export function numpyHeader(type: ElementType, sides: number[]): Buffer {
  const shape = [...sides, ...(type.width > 1 ? [type.width] : [])];
  const text = `{'descr': ${describe(type)}, 'fortran_order': False, 'shape': ${tuple(shape)}, }`;
  // Version 2 differs only in having four bytes for the header's length.
  const lengthBytes = text.length < 2 ** 16 - ALIGNMENT ? 2 : 4;
  const start = Buffer.alloc(MAGIC.length + 2 + lengthBytes);
  const size = Math.ceil((start.length + text.length + 1) / ALIGNMENT) * ALIGNMENT - start.length;
  start.write(MAGIC, 'latin1');
  start[MAGIC.length] = lengthBytes / 2;
  start.writeUIntLE(size, MAGIC.length + 2, lengthBytes);
  return Buffer.concat([start, Buffer.from(`${text.padEnd(size - 1)}\n`)]);
}
