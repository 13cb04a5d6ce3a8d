/** Ends the reading of a file. `why` follows its name in a sentence. */
export type Refuse = (why: string) => never;

/** The components of a picture or a table. */
export interface Decoded {
  values: Uint8Array | Uint16Array | Float32Array | Float64Array | BigInt64Array | BigUint64Array;
  /** The components of a row, and the rows. */
  across: number;
  rows: number;
}
