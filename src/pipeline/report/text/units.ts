/** What to divide by, and the unit that the quotient has. */
export interface Scale {
  divisor: number;
  unit: string;
}

/** Created on first use, since that takes longer than all the rest of `bench --help`. */
let whole: Intl.NumberFormat | undefined;

/**
 * Four significant digits, since a steady GPU repeats to a tenth of a percent. Digits before the point are
 * never dropped.
 */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size === 0) return '0';
  if (size < 1e-4 || size >= 1e12) return value.toExponential(2);
  if (size >= 999.95) return formatCount(value);
  return value.toPrecision(size < 0.9995 ? 3 : 4);
}

export function formatCount(count: number): string {
  whole ??= new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
  return whole.format(count);
}

/** `1 case`, `1,200 cases` */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** The largest unit of which there is at least one, after rounding to four digits. */
function largestUnit(value: number, step: number, units: string[]): Scale {
  let index = 0;
  while (index < units.length - 1 && Math.abs(value) >= step ** (index + 1) * 0.99995) index++;
  return { divisor: step ** index, unit: units[index] ?? '' };
}

export function timeScale(nanoseconds: number): Scale {
  return largestUnit(nanoseconds, 1000, ['ns', 'µs', 'ms', 's']);
}

/** Stops at giga, in which datasheets and other tools give their figures. */
export function rateScale(perSecond: number, unit: string): Scale {
  return largestUnit(perSecond, 1000, [unit, `k${unit}`, `M${unit}`, `G${unit}`]);
}

export function formatScaled(value: number, { divisor, unit }: Scale): string {
  return `${formatNumber(value / divisor)} ${unit}`.trimEnd();
}

/** `1.250 ms` */
export function formatTime(nanoseconds: number): string {
  return formatScaled(nanoseconds, timeScale(nanoseconds));
}

/** `3,154 GB/s`, from a rate and one of `B/s`, `FLOP/s`, `OP/s` and `items/s`. */
export function formatRate(perSecond: number, unit: string): string {
  return formatScaled(perSecond, rateScale(perSecond, unit));
}

/** `4 MiB`, `79.19 GiB` */
export function formatSize(bytes: number): string {
  const { divisor, unit } = largestUnit(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
  return `${Number((bytes / divisor).toPrecision(4))} ${unit}`;
}

/** `0.4%`, `12%`, from a share of one. */
export function formatPercent(share: number): string {
  const percent = share * 100;
  return `${Math.abs(percent) < 9.95 ? percent.toFixed(1) : formatCount(percent)}%`;
}

/** `1.25×`, `212×`, `0.00471×`; and `1.004×`, which three digits would show as no change. */
export function formatRatio(ratio: number): string {
  if (ratio >= 1.0005 && ratio < 1.005) return `${ratio.toFixed(3)}×`;
  return `${ratio >= 99.95 ? formatCount(ratio) : ratio.toPrecision(3)}×`;
}

/** The least and the largest of the factors by which some ratios differ from 1, or only one where they read the same. */
export function formatFactors(ratios: number[]): string[] {
  const factors = ratios.map((ratio) => Math.max(ratio, 1 / ratio)).sort((a, b) => a - b);
  return [...new Set([factors[0], factors.at(-1)].map((factor = 1) => formatRatio(factor)))];
}

/**
 * Blanks to put after each text of a right-aligned column, so that its decimal points line up. They are as
 * wide as the digits and the point that they stand for. A text that is not a plain number gets none.
 */
export function decimalPads(texts: string[]): string[] {
  const places = texts
    .map((text) => /^-?[\d,]+(?:\.(\d+))?$/.exec(text))
    .map((match) => match && (match[1] ?? '').length);
  const most = places.reduce((a: number, b) => Math.max(a, b ?? 0), 0);
  return places.map((own) =>
    own === null || own === most ? '' : (own === 0 ? '\u2008' : '') + '\u2007'.repeat(most - own),
  );
}
