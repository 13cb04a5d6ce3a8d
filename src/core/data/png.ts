// Pictures, to components and back.

import { createRequire } from 'node:module';
import { constants, inflateSync } from 'node:zlib';
import type { PNG } from 'pngjs';
import { ROUNDING } from '../expression/compiler/rounding.js';
import { isFloat, SCALARS, type ScalarName } from '../protocol/element.js';
import { messageOf } from '../protocol/errors.js';
import type { Decoded, Refuse } from './decoded.js';

/** A picture is decoded whole, at four bytes or more for each pixel. */
export const MAX_PIXELS = 2 ** 26;

const SIGNATURE = '\x89PNG\r\n\x1a\n';
/** Where the first chunk has these. */
const HEADER = { width: 16, height: 20, depth: 24, colorType: 25, interlace: 28, end: 33 };
/** The samples of a pixel, for each colour type. */
const SAMPLES = [1, 0, 3, 1, 2, 0, 4];
/** The passes of an interlaced picture: the first column and row of each, and its steps across and down. */
const PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
] as const;
/** Which of red, green, blue and alpha an element of 1, 2, 3 or 4 channels takes. */
const CHANNELS = [[], [0], [0, 3], [0, 1, 2], [0, 1, 2, 3]];
const COLOR_TYPES = { 1: 0, 2: 4, 3: 2, 4: 6 } as const;

/** Loaded late, since few runs need it. */
function library(): typeof PNG {
  return createRequire(import.meta.url)('pngjs').PNG;
}

export function isPng(head: Buffer): boolean {
  return head.toString('latin1', 0, SIGNATURE.length) === SIGNATURE;
}

/** The bytes of all rows, each of which begins with one that names its filter. */
function bytesNeeded(file: Buffer, width: number, height: number): number {
  const bits = (file[HEADER.depth] as number) * (SAMPLES[file[HEADER.colorType] as number] ?? 0);
  let bytes = 0;
  for (const [x, y, across, down] of file[HEADER.interlace] ? PASSES : ([[0, 0, 1, 1]] as const))
    if (width > x)
      bytes += Math.ceil((height - y) / down) * (1 + Math.ceil((Math.ceil((width - x) / across) * bits) / 8));
  return bytes;
}

/** pngjs does not notice where the pixel data end early, and takes the rest from uninitialised memory. */
function requirePixels(file: Buffer, width: number, height: number): void {
  if (width * height === 0) throw new Error('it has no pixels');
  const chunks: Buffer[] = [];
  // A chunk is its length, its type, its data and a checksum.
  for (let at = SIGNATURE.length; at + 8 <= file.length; at += 12 + file.readUInt32BE(at))
    if (file.toString('latin1', at + 4, at + 8) === 'IDAT')
      chunks.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  const needed = bytesNeeded(file, width, height);
  let found: number;
  try {
    found = inflateSync(Buffer.concat(chunks), {
      finishFlush: constants.Z_SYNC_FLUSH,
      maxOutputLength: needed,
    }).length;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') throw error;
    // pngjs ignores a surplus, but would first unpack that of an interlaced picture, however large.
    if (file[HEADER.interlace]) throw new Error(`it has more data than ${width}×${height} pixels`);
    return;
  }
  if (found < needed)
    throw new Error(`it has ${found} bytes of pixel data, and ${width}×${height} pixels need ${needed}`);
}

/** A picture may name one colour as transparent. pngjs makes such pixels black, so this gives them their colour back. */
function readPixels(file: Buffer, deep: boolean): ArrayLike<number> {
  const picture = library().sync.read(file, { skipRescale: deep });
  const { data, depth, transColor } = picture as typeof picture & { transColor?: number[] };
  if (!transColor) return data;
  const [red = 0, green = red, blue = red] = transColor.map((value) =>
    deep ? value : (value * 255) / (2 ** depth - 1),
  );
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] === 0) data.set([red, green, blue], at);
  return data;
}

/** Integers get the stored values, and floats get those as shares of the largest. */
export function decodePng(file: Buffer, scalar: ScalarName, channels: number, refuse: Refuse): Decoded {
  if (!isPng(file) || file.length < HEADER.end) refuse('is not a PNG file');
  const [width, height] = [file.readUInt32BE(HEADER.width), file.readUInt32BE(HEADER.height)];
  if (width * height > MAX_PIXELS)
    refuse(`has ${width}×${height} pixels, and the limit is ${MAX_PIXELS}: save it as .npy`);
  const taken =
    CHANNELS[channels] ?? refuse(`has at most 4 channels, but an element of the buffer has ${channels}`);
  const deep = file[HEADER.depth] === 16;
  const largest = deep ? 65535 : 255;
  if (!isFloat(scalar) && (SCALARS[scalar].max < largest || SCALARS[scalar].bytes === 8))
    refuse(
      `has ${deep ? 16 : 8}-bit channels: give the buffer a type of ${deep ? 'ushort' : 'uchar'} or float`,
    );
  let pixels: ArrayLike<number>;
  try {
    requirePixels(file, width, height);
    pixels = readPixels(file, deep);
  } catch (error) {
    return refuse(`is damaged: ${messageOf(error)}; save it again`);
  }
  const Values = isFloat(scalar) ? (scalar === 'double' ? Float64Array : Float32Array) : Uint16Array;
  const values = new Values(width * height * channels);
  const scale = isFloat(scalar) ? (value: number) => ROUNDING[scalar](value / largest) : Number;
  for (let [from, to] = [0, 0]; from < pixels.length; from += 4) {
    if (channels < 3 && (pixels[from] !== pixels[from + 1] || pixels[from] !== pixels[from + 2]))
      refuse(
        `is in colour, but the buffer takes only grey: give it a type of 4 channels, such as ${scalar}4`,
      );
    for (const channel of taken) values[to++] = scale(pixels[from + channel] as number);
  }
  return { values, across: width * channels, rows: height };
}

/** One to four channels are grey, grey and alpha, RGB, and RGBA. */
export function encodePng(values: Uint8Array | Uint16Array, width: number, height: number): Buffer {
  const colorType = COLOR_TYPES[(values.length / width / height) as keyof typeof COLOR_TYPES];
  const picture = { width, height, data: Buffer.from(values.buffer) } as PNG;
  const bitDepth = values instanceof Uint8Array ? 8 : 16;
  const inputHasAlpha = colorType >= COLOR_TYPES[2];
  return library().sync.write(picture, { colorType, inputColorType: colorType, inputHasAlpha, bitDepth });
}
