import type { ScaleOptions } from '@observablehq/plot';
import { extent } from 'simple-statistics';
import { groupBy } from '../../results/group-by.js';
import { type Quantity, scaleOf, titleOf } from '../lineup/figure.js';
import { formatParameter } from '../text/parameters.js';
import { formatSize, timeScale } from '../text/units.js';
import type { Axis } from './axes.js';
import { highOf, type Point } from './points.js';

/** On a linear scale, a device this much slower than another is a flat line on the floor. */
const WIDEST_GAP_OF_DEVICES = 8;

/** Where lower is better, the small values matter most, and a wider linear range would make them look equal. */
const WIDEST_LINEAR_RANGE = 30;

/**
 * Intervals are cut off this far above the largest figure, so that one very wide one cannot flatten the
 * chart.
 */
const HEADROOM = 1.25;

/** Keeps marks off the ends of a logarithmic scale. */
const LOG_PADDING = 1.4;

/** The width that a tick's label needs, such as `256 MiB`. */
export const TICK_WIDTH = 58;

type Placed = Omit<Point, 'result'>;

export type ValueScale = ScaleOptions & { type: 'log' | 'linear'; domain: [number, number] };

export function formatTick(value: number): string {
  return Number(value.toPrecision(6)).toLocaleString('en-US', { maximumSignificantDigits: 6 });
}

/** Round numbers for a logarithmic axis, as dense as `room` ticks allow. */
export function logTicks([low, high]: [number, number], room = 7): number[] {
  const first = Math.floor(Math.log10(low));
  const powers = Array.from(
    { length: Math.floor(Math.log10(high)) - first + 1 },
    (_, index) => 10 ** (first + index),
  );
  const ticksAt = (digits: number[]): number[] =>
    powers
      .flatMap((power) => digits.map((digit) => digit * power))
      .filter((tick) => tick >= low && tick <= high);
  const decades = ticksAt([1]);
  const sparse = decades.filter((_, index) => index % Math.ceil(decades.length / room) === 0);
  return [ticksAt([1, 2, 5]), ticksAt([1, 3])].find(({ length }) => length <= room) ?? sparse;
}

export function logScale(values: number[], quantity: Quantity): ValueScale {
  const [least, most] = extent(values);
  const domain: [number, number] = [least / LOG_PADDING, most * LOG_PADDING];
  const { divisor, unit } = scaleOf(quantity, most);
  const scale = { type: 'log', domain, ticks: logTicks(domain), clamp: true } as const;
  if (quantity.kind !== 'time') {
    return {
      ...scale,
      label: `${unit || titleOf(quantity)}, log scale`,
      tickFormat: (tick) => formatTick(tick / divisor),
    };
  }
  const tickFormat = (tick: number): string =>
    `${formatTick(tick / timeScale(tick).divisor)} ${timeScale(tick).unit}`;
  return { ...scale, label: 'time, log scale', tickFormat };
}

function needsLog(points: Placed[], { better }: Quantity): boolean {
  const [least, most] = extent(points.map(({ value }) => value));
  if (least <= 0) return false;
  const peaks = groupBy(points, ({ device }) => device).map(
    (group) => extent(group.map(({ value }) => value))[1],
  );
  return (
    most / extent(peaks)[0] > WIDEST_GAP_OF_DEVICES ||
    (better === 'lower' && most / least > WIDEST_LINEAR_RANGE)
  );
}

/** The scale of a chart's figures, shared by its panels: linear from zero unless that would hide some. */
export function valueScale(points: Placed[], quantity: Quantity): ValueScale {
  const values = points.map(({ value }) => value);
  if (needsLog(points, quantity)) return logScale(values, quantity);
  const [least, most] = extent(values);
  const top = Math.max(most, Math.min(extent(points.map(highOf))[1], most * HEADROOM));
  const { divisor, unit } = scaleOf(quantity, most);
  return {
    type: 'linear',
    domain: [Math.min(0, least), top > 0 ? top : 1],
    nice: 5,
    ticks: 5,
    clamp: true,
    label: unit || titleOf(quantity),
    tickFormat: (tick) => formatTick(tick / divisor),
  };
}

/** Whether the values grow by a factor rather than by a step, and so suit a logarithmic scale. */
function isGeometric(values: number[]): boolean {
  const [first = 0, second = 0] = values;
  const [last = 0, before = 0] = values.toReversed();
  return first > 0 && last - before >= 2 * (second - first);
}

/** The scale of a numeric parameter, with at most `room` ticks at values that were run. */
export function parameterScale({ name, values, bytes }: Axis, room: number): ScaleOptions {
  const numbers = values.map(Number);
  const stride = Math.ceil(numbers.length / room);
  const log = isGeometric(numbers);
  const [least, most] = extent(numbers);
  const place = (value: number): number =>
    log ? Math.log(value / least) / Math.log(most / least) : (value - least) / (most - least);
  const ticks = numbers
    .filter((_, index) => index % stride === 0)
    .reduce<number[]>((kept, tick) => {
      const crowded = kept.length > 0 && place(tick) - place(kept.at(-1) ?? least) < 0.8 / room;
      if (!crowded) kept.push(tick);
      return kept;
    }, []);
  const binary = most >= 2 ** 20;
  const format = (tick: number): string =>
    binary && [1024, 2048].includes(tick) ? `${tick / 1024}Ki` : formatParameter(tick);
  return {
    type: log ? 'log' : 'linear',
    domain: [least, most],
    inset: 10,
    label: name,
    ticks,
    tickFormat: bytes ? formatSize : format,
  };
}
