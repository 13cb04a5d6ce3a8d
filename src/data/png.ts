// Pictures, to components and back.

import { createRequire } from 'node:module';
import type { PNG } from 'pngjs';
import { ROUNDING } from '../expression/compiler/rounding.js';
import { isFloat, SCALARS, type ScalarName } from '../protocol/element.js';
import { messageOf } from '../protocol/errors.js';
import type { Decoded } from './decoded.js';
import type { Refuse } from './numpy.js';

/** A picture is decoded whole, at four bytes or more for each pixel. */
export const MAX_PIXELS = 2 ** 26;

const SIGNATURE = '\x89PNG\r\n\x1a\n';
/** Where the first chunk has these. */
const HEADER = { width: 16, height: 20, depth: 24, end: 33 };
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
    pixels = readPixels(file, deep);
  } catch (error) {
    return refuse(`is damaged: ${messageOf(error)}`);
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
