// A chart is drawn before a browser has chosen its font, so the room for a label is that of a wide one, DejaVu Sans.

import stringWidth from 'string-width';

/** Pixels at the charts' 11-pixel size, for the widest character of each class. */
const WIDTHS: [RegExp, number][] = [
  [/[ ijl.,:;'|IJ/]/, 3.8],
  [/[frt()-]/, 4.6],
  [/[mwMW@%]/, 11],
  [/[a-z\d_]/, 7],
  [/[A-Z]/, 8.7],
  [/[ -~]/, 9.3],
];

/** Of any other character, such as `…` or an ideograph. */
const FULL = 11;

function widthOf(character: string): number {
  const known = WIDTHS.find(([pattern]) => pattern.test(character));
  return known?.[1] ?? Math.min(1, stringWidth(character)) * FULL;
}

/** The pixels that the widest of these labels takes at most. */
export function widestOf(labels: string[]): number {
  const widths = labels.map((label) => [...label].reduce((total, each) => total + widthOf(each), 0));
  return widths.reduce((a, b) => Math.max(a, b), 0);
}
