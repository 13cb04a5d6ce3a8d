import { extent } from 'simple-statistics';
import type { DeviceLimits } from '../../../../core/stored/explanation.js';
import { type Group, groupBy } from '../../../results/group-by.js';
import { TRUST, trustIn } from '../../../results/warnings.js';
import type { Benchmark } from '../../lineup/benchmarks.js';
import type { Column } from '../../lineup/columns.js';
import { figureOf, formatValue, type Quantity } from '../../lineup/figure.js';
import { benchmarkTitle, thin } from '../../lineup/group.js';
import { formatParameters } from '../../text/parameters.js';
import { dots, HOLLOW_NOTE } from '../marks.js';
import { keyAt, MOST_SERIES } from '../palette.js';
import { captionOf, type Drawing, drawPanel, drawPanels, frame, type Size } from '../panel.js';
import * as Plot from '../plot.js';
import { isDoubtful, type Point, readingOf, subjectOf } from '../points.js';
import type { Stop } from '../readout.js';
import { formatTick, logScale, logTicks } from '../scales.js';

const FLOPS: Quantity = { kind: 'rate', name: 'flops', unit: 'FLOP/s', better: 'higher' };
const BYTES: Quantity = { kind: 'rate', name: 'bytes', unit: 'B/s', better: 'higher' };

/** More marks than this for one benchmark run into each other. */
const MOST_INTENSITIES = 40;

/** How far the axes reach past the outermost marks, so that both slopes of the roof show. */
const REACH = 3;

interface RoofPoint extends Point {
  bandwidth: number;
  /** Operations per byte. */
  intensity: number;
  series: number;
}

function pointsOf({ entries }: Benchmark, columns: Column[]): Omit<RoofPoint, 'series'>[] {
  const points = subjectOf(entries, FLOPS, columns).points.flatMap((point) => {
    const bandwidth = figureOf(point.result, BYTES)?.value ?? 0;
    return bandwidth > 0 && point.value > 0 && trustIn(point.result) > TRUST.impossible
      ? { ...point, bandwidth, intensity: point.value / bandwidth }
      : [];
  });
  return groupBy(points, ({ device, intensity }) => `${device} ${intensity.toPrecision(3)}`).map((group) => {
    // Prefer figures without warnings, so that one that measured the cache does not raise the roof.
    const sound = group.filter((point) => !isDoubtful(point));
    return (sound.length > 0 ? sound : group).reduce((a, b) => (b.value > a.value ? b : a));
  });
}

function stopOf(point: RoofPoint): Stop {
  const intensity = `${formatTick(Number(point.intensity.toPrecision(3)))} FLOP per byte`;
  return {
    x: point.intensity,
    y: point.value,
    heading: [intensity, formatValue(point.bandwidth, BYTES), formatParameters(point.result.parameters)]
      .filter(Boolean)
      .join(' · '),
    lines: [[point.series, readingOf(point, FLOPS)]],
  };
}

interface Roof {
  /** Whether it is the device's own, or only the best among the marks. */
  own: boolean;
  bandwidth: number;
  /** One for each type of arithmetic, the highest first. */
  ceilings: { type: string; rate: number }[];
}

function roofOf(points: Group<RoofPoint>, { memory, arithmetic = {} }: DeviceLimits = {}): Roof {
  const types = [...new Set(points.map(({ result }) => result.arithmetic ?? ''))];
  const ceilings = types.map((type) => ({ type, rate: arithmetic[type] ?? 0 }));
  const main = memory?.at(-1);
  if (main && ceilings.every(({ rate }) => rate > 0))
    return { own: true, bandwidth: main.rate, ceilings: ceilings.sort((a, b) => b.rate - a.rate) };
  const [, rate] = extent(points.map(({ value }) => value));
  const [, bandwidth] = extent(points.map((point) => point.bandwidth));
  return { own: false, bandwidth, ceilings: [{ type: '', rate }] };
}

function roofNote(roofs: Roof[]): string {
  const cached = 'A mark above the slope of main memory was served by a cache.';
  const best = 'the highest bandwidth and rate among the marks, not the limit of the hardware';
  if (roofs.every(({ own }) => !own)) return `The roof is ${best}.`;
  const dashed = roofs.some(({ own }) => !own) ? ` A dashed roof is ${best}.` : '';
  return `The limits are the device's own, as a probe measured them. ${cached}${dashed}`;
}

function rooflinePanel(title: string, points: Group<RoofPoint>, roof: Roof, size: Size): string {
  const { own, bandwidth, ceilings } = roof;
  const peak = ceilings[0]?.rate ?? 0;
  const ridges = ceilings.map(({ rate }) => rate / bandwidth);
  const [least, most] = extent([...points.map(({ intensity }) => intensity), ...ridges]);
  const domain: [number, number] = [least / REACH, most * REACH];
  const outline = (rate: number): number[][] =>
    [domain[0], rate / bandwidth, domain[1]].map((x) => [x, Math.min(rate, x * bandwidth)]);
  const y = logScale([...points.map(({ value }) => value), domain[0] * bandwidth, peak * 1.5], FLOPS);
  const x = {
    type: 'log',
    domain,
    ticks: logTicks(domain),
    tickFormat: formatTick,
    label: 'FLOP per byte',
  } as const;
  const drawn = groupBy(points, ({ series }) => series).map((group) => thin(group, MOST_INTENSITIES));
  const stops = drawn
    .flat()
    .sort((a, b) => a.intensity - b.intensity)
    .map(stopOf);
  return drawPanel(
    title,
    size,
    {
      ...frame(2, x, y),
      marks: [
        Plot.frame({ anchor: 'bottom', strokeOpacity: 0.4 }),
        ceilings.map(({ rate }) =>
          Plot.line(outline(rate), { strokeOpacity: 0.6, strokeDasharray: own ? undefined : '5 3' }),
        ),
        Plot.text(ceilings, {
          x: () => domain[1],
          y: 'rate',
          text: 'type',
          textAnchor: 'end',
          dy: -8,
          fillOpacity: 0.75,
        }),
        Plot.text(
          [`${own ? 'limits' : 'roof'}: ${formatValue(bandwidth, BYTES)}, ${formatValue(peak, FLOPS)}`],
          {
            frameAnchor: 'top-right',
            dy: -16,
            fillOpacity: 0.75,
          },
        ),
        drawn.map((group) =>
          dots(
            group,
            group[0]?.series ?? 0,
            { quantity: FLOPS, devices: [] },
            { x: 'intensity', y: 'value', r: 3.8 },
          ),
        ),
      ],
    },
    stops,
  );
}

/** A panel for each device that has cases with both `bytes` and `flops`. */
export function rooflineChart(benchmarks: Benchmark[], columns: Column[]): Drawing | undefined {
  const sets = benchmarks
    .map((benchmark) => ({ title: benchmarkTitle(benchmark), points: pointsOf(benchmark, columns) }))
    .filter(({ points }) => points.length > 0);
  if (sets.length === 0) return undefined;
  const named = sets.length > MOST_SERIES ? MOST_SERIES - 1 : sets.length;
  const all = sets.flatMap(({ points }, index) =>
    points.map((point) => ({ ...point, series: Math.min(index, named) })),
  );
  const devices = groupBy(all, ({ device }) => device).sort(([a], [b]) => a.device - b.device);
  const parts = devices.map((points) => {
    const column = columns[points[0].device];
    return { title: column?.name ?? '', points, roof: roofOf(points, column?.device.limits) };
  });
  const names = [
    ...sets.slice(0, named).map(({ title }) => title),
    ...(named < sets.length ? ['others'] : []),
  ];
  return {
    title: 'arithmetic rate by intensity',
    note: captionOf([
      "Each mark is a benchmark's best case at that intensity.",
      roofNote(parts.map(({ roof }) => roof)),
      all.some(isDoubtful) && HOLLOW_NOTE,
    ]),
    legend: names.map((name, index) => keyAt(index, name)),
    ...drawPanels(parts, ({ title, points, roof }, size) => rooflinePanel(title, points, roof, size)),
  };
}
