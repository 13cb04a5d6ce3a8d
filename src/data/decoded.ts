/** The components of a file that is not raw bytes. */
export interface Decoded {
  values: Uint8Array | Uint16Array | Float32Array | Float64Array | BigInt64Array | BigUint64Array;
  /** The components of a row, and the rows. */
  across: number;
  rows: number;
}
