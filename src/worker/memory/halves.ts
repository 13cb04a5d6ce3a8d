// Whole pages between 16-bit floats and floats. A Float16Array polyfill converts halves a hundred times more slowly.

const SIGN = 0x8000;
const INFINITY = 0x7c00;
const QUIET_NAN = 0x7e00;
const FLOAT_NAN = 0x7fc00000;
/** A float has this many more bits of fraction, and its exponent this much more bias. */
const EXTRA_BITS = 13;
const EXTRA_BIAS = (127 - 15) << 10;
const SMALLEST = 2 ** -24;
const SMALLEST_NORMAL = 2 ** -14;
const SCRATCH = new DataView(new ArrayBuffer(4));

/** As the bits of a float, in which a NaN keeps its payload. */
function halfOf(bits: number): number {
  const [exponent, fraction] = [(bits & INFINITY) >> 10, bits & 1023];
  const sign = (bits & SIGN) << 16;
  if (exponent === 31 && fraction) return sign | FLOAT_NAN | (fraction << EXTRA_BITS);
  const finite = SMALLEST * (exponent ? (1024 + fraction) * (1 << (exponent - 1)) : fraction);
  SCRATCH.setFloat32(0, exponent === 31 ? Infinity : finite);
  return sign | SCRATCH.getInt32(0);
}

let table: Int32Array | undefined;

export function unpackHalves(halves: Uint16Array): Float32Array {
  table ??= new Int32Array(2 ** 16).map((_, bits) => halfOf(bits));
  const [values, words] = [table, new Int32Array(halves.length)];
  for (let at = 0; at < halves.length; at++) words[at] = values[halves[at] as number] as number;
  return new Float32Array(words.buffer);
}

/** Each float must be one that a half holds exactly. */
export function packHalves(floats: Float32Array): Uint16Array {
  const words = new Int32Array(floats.buffer, floats.byteOffset, floats.length);
  const halves = new Uint16Array(floats.length);
  for (let at = 0; at < floats.length; at++) {
    const size = Math.abs(floats[at] as number);
    const word = words[at] as number;
    let bits = ((word & 0x7fffffff) >> EXTRA_BITS) - EXTRA_BIAS;
    if (size < SMALLEST_NORMAL) bits = size / SMALLEST;
    else if (!(size < Infinity)) bits = size === Infinity ? INFINITY : QUIET_NAN | (bits & 1023);
    halves[at] = ((word >> 16) & SIGN) | bits;
  }
  return halves;
}

/** A bfloat16 is the upper half of a float. */
export function unpackBfloats(bits: Uint16Array): Float32Array {
  const words = new Int32Array(bits.length);
  for (let at = 0; at < bits.length; at++) words[at] = (bits[at] as number) << 16;
  return new Float32Array(words.buffer);
}

/** Each float must be one that a bfloat16 holds exactly. */
export function packBfloats(floats: Float32Array): Uint16Array {
  const words = new Int32Array(floats.buffer, floats.byteOffset, floats.length);
  const bits = new Uint16Array(floats.length);
  for (let at = 0; at < floats.length; at++) bits[at] = (words[at] as number) >> 16;
  return bits;
}
