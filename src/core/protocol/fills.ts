// What a buffer is filled with.

import type { Expression, Scalar, Value } from './expression.js';
import type { Field } from './struct.js';

/** An expression in `i`. `reads` names the buffers in it, and `indices` holds the enclosing loops' values. */
export interface Formula {
  kind: 'formula';
  expression: Expression;
  reads: string[];
  indices: [string, Value][];
}

/** A file's components: as bytes from `offset` on, unless they have to be decoded. */
export interface FileFill {
  kind: 'file';
  path: string;
  hash: string;
  offset: number;
  /** Where they lie in each item of the file. Set for a field of records, and with a `NumpyDecoding`. */
  field?: Field;
  decoding?: Decoding;
}

export interface TableOptions {
  /** By their headings, or by their numbers from 1 on. Default: all. */
  columns?: string[];
  /** Set where the header holds numbers. */
  header?: boolean;
}

/** For a NumPy array whose bytes are not the buffer's. */
export interface NumpyDecoding {
  format: 'npy';
  /** The type of the numbers in the file, such as `>f8`. */
  code: string;
  shape: number[];
  fortran: boolean;
}

export type Decoding =
  { format: 'png'; channels: number } | ({ format: 'table' } & TableOptions) | NumpyDecoding;

/** For a buffer of structs, by the path of each field. One that is not named is poison. */
export interface FieldsFill {
  kind: 'fields';
  fields: [path: string, fill: Fill][];
  reads: string[];
}

/** Set by the worker where it draws a random fill anew. `salt` gives other values for the same seed. */
export interface Redraw {
  salt?: string;
  /** Default: evenly, over the whole range. `lower` and `upper` are its halves. */
  spread?: 'uneven' | 'patches' | 'lower' | 'upper';
  /** How often all values of an uneven draw are halved. */
  halved?: number;
}

export type Fill =
  | { kind: 'poison' }
  | ({ kind: 'random'; range?: [Scalar, Scalar] } & Redraw)
  | ({ kind: 'normal'; mean: number; deviation: number } & Redraw)
  | ({ kind: 'permutation' } & Redraw)
  | { kind: 'list'; values: Scalar[] }
  /** Set by the worker for a view that has the bytes of the buffer in `reads`. */
  | { kind: 'shared'; reads: string[] }
  | FileFill
  | FieldsFill
  | Formula;

/** The other buffers that a fill is computed from. */
export function sourcesOf(fill: Fill): string[] {
  return 'reads' in fill ? fill.reads : [];
}

export function isRandom(fill: Fill): boolean {
  if (fill.kind === 'fields') return fill.fields.some(([, each]) => isRandom(each));
  return ['random', 'normal', 'permutation'].includes(fill.kind);
}

export function redrawn(fill: Fill, redraw: Redraw): Fill {
  if (fill.kind !== 'fields') return isRandom(fill) ? { ...fill, ...redraw } : fill;
  return { ...fill, fields: fill.fields.map(([path, each]) => [path, redrawn(each, redraw)]) };
}
