import { extent } from 'simple-statistics';
import { groupBy } from '../../../results/group-by.js';
import { problemsDiffer } from '../../../verdicts/conditions.js';
import { shortName } from '../../lineup/columns.js';
import { figureOf, type Quantity, titleOf } from '../../lineup/figure.js';
import { thin } from '../../lineup/group.js';
import type { History, PastRun, Shift } from '../../lineup/history.js';
import { formatParameters } from '../../text/parameters.js';
import { formatCommit, formatStart } from '../../text/runs.js';
import { distinguish } from '../../text/text.js';
import { counted } from '../../text/units.js';
import { describeNoChange, describeShifts } from '../../view/history.js';
import { bandedLine, dots, HOLLOW_NOTE, MOST_DOTS } from '../marks.js';
import { classAt, colorAt, keyAt } from '../palette.js';
import {
  CHARACTER_WIDTH,
  captionOf,
  type Drawing,
  drawPanel,
  drawPanels,
  frame,
  type Size,
} from '../panel.js';
import * as Plot from '../plot.js';
import { bestPoint, isDoubtful, lowOf, type Point, readingOf } from '../points.js';
import type { Stop } from '../readout.js';
import { type ValueScale, valueScale } from '../scales.js';

/** More lines than this hide each other's steps. */
const MOST_CASES = 6;

/** The scale reaches this far past the figures, so that a step of a few percent shows and one of 0.1% does not. */
const ROOM = 0.08;

/** Characters of a run's name under the axis: a commit that is `-dirty`. */
const LONGEST_TICK = 13;

/** `Point.device` is here the place of the run. A run without a figure has no point. */
function pointsOf({ runs, benchmark }: History, key: string): Point[] {
  return runs.flatMap(({ column }, device) => {
    const result = column.cases.get(key);
    if (result?.status !== 'ok') return [];
    const figure = figureOf(result, benchmark.headline);
    return figure ? { value: figure.value, interval: figure.interval, result, device } : [];
  });
}

/** The keys of the cases to draw: the best one, those that changed most, and others from all over the sweep. */
function chooseCases(history: History): string[] {
  const points = new Map(history.keys.map((key) => [key, pointsOf(history, key)]));
  const keys = history.keys.filter((key) => points.get(key)?.length);
  const [first, ...rest] = keys.map((key) => points.get(key)?.at(-1) as Point);
  if (!first || keys.length <= MOST_CASES) return keys;
  const best = keys[[first, ...rest].indexOf(bestPoint([first, ...rest], history.benchmark.headline))];
  const changed = history.shifts
    .toSorted(({ ratio: a = 1 }, { ratio: b = 1 }) => Math.abs(Math.log(b)) - Math.abs(Math.log(a)))
    .map(({ key }) => key);
  const chosen = [...new Set([best, ...changed, ...thin(keys, MOST_CASES)])].slice(0, MOST_CASES);
  return keys.filter((key) => chosen.includes(key));
}

/** A line breaks at a run without a figure, and between times for different problems. */
function stretchesOf(points: Point[], { kind }: Quantity): Point[][] {
  const stretches: Point[][] = [];
  for (const [at, point] of points.entries()) {
    const last = points[at - 1];
    const follows =
      last?.device === point.device - 1 && !(kind === 'time' && problemsDiffer(last.result, point.result));
    if (follows) stretches.at(-1)?.push(point);
    else stretches.push([point]);
  }
  return stretches;
}

function scaleFor(points: Point[], quantity: Quantity): ValueScale {
  const scale = valueScale(
    points.map((point) => ({ ...point, device: 0 })),
    quantity,
  );
  const [least] = extent(points.map(({ value }) => value));
  if (scale.type === 'log' || least <= 0) return scale;
  const low = Math.max(least / 2, extent(points.map(lowOf))[0]);
  return { ...scale, domain: [low * (1 - ROOM), scale.domain[1] * (1 + ROOM)] };
}

/** Commits where each run has one and they differ, and otherwise the runs' names. */
function tickLabels(runs: PastRun[]): { label: string; names: string[] } {
  const commits = runs.flatMap(({ run }) => (run?.git ? formatCommit(run.git) : []));
  if (commits.length === runs.length && new Set(commits).size > 1) return { label: 'commit', names: commits };
  const names = runs.map(({ name }) => name);
  return { label: 'run', names: distinguish(names, LONGEST_TICK) };
}

/** Those of the places, in order of importance, whose labels of so many characters fit beside the earlier ones. */
function uncrowded(places: number[], characters: number, spacing: number): number[] {
  const kept: number[] = [];
  for (const place of places)
    if (kept.every((other) => Math.abs(other - place) * spacing >= (characters + 3) * CHARACTER_WIDTH))
      kept.push(place);
  return kept;
}

/** The label above the dashed line that marks a change at a run. */
function wordFor(shifts: Shift[]): string {
  const kinds = new Set(shifts.map(({ kind }) => kind));
  if (kinds.has('failed')) return 'failed';
  if (kinds.has('slower')) return kinds.has('faster') || kinds.has('mended') ? 'mixed' : 'slower';
  return (['mended', 'faster'] as const).find((kind) => kinds.has(kind)) ?? 'missing';
}

function stopsOf({ runs, shifts, benchmark }: History, keys: string[], lines: Point[][]): Stop[] {
  return runs.map(({ name, column, run }, at) => ({
    x: at,
    heading: [name, run?.git && formatCommit(run.git), run && formatStart(run)].filter(Boolean).join(' · '),
    lines: keys.flatMap((key, series): Stop['lines'] => {
      const point = lines[series]?.find(({ device }) => device === at);
      const shift = shifts.find((each) => each.at === at && each.key === key);
      const reading = point ? readingOf(point, benchmark.headline) : column.cases.get(key)?.status;
      return reading ? [[series, point && shift ? `${reading}, ${describeShifts([shift])}` : reading]] : [];
    }),
  }));
}

function historyPanel(history: History, keys: string[], lines: Point[][], size: Size): string {
  const { runs, shifts, benchmark } = history;
  const subject = { quantity: benchmark.headline, devices: runs.map(({ name }) => name) };
  const { label, names } = tickLabels(runs);
  const longest = Math.max(...names.map(({ length }) => length));
  // Half a label stands on each side of the first and the last run.
  const inset = (Math.max(longest, 'faster'.length) * CHARACTER_WIDTH) / 2 - 8;
  const spacing = (size.width - 82 - 2 * inset) / (runs.length - 1);
  const words = new Map(groupBy(shifts, ({ at }) => at).map((group) => [group[0].at, wordFor(group)]));
  const changed = [...words.keys()].toReversed();
  const ticks = uncrowded([...changed, runs.length - 1, ...runs.keys()], longest, spacing);
  const x = { domain: [0, runs.length - 1], inset, label, ticks, tickFormat: (at: number) => names[at] };
  const marks = lines.map((points, series) => {
    const moved = points.filter(({ device }) =>
      shifts.some(({ at, key }) => at === device && key === keys[series]),
    );
    return [
      bandedLine(stretchesOf(points, subject.quantity), series, ({ device }) => device),
      dots(runs.length <= MOST_DOTS ? points : moved, series, subject, { x: 'device', y: 'value' }),
      Plot.dot(moved, { x: 'device', y: 'value', r: 7, stroke: colorAt(series), className: classAt(series) }),
    ];
  });
  return drawPanel(
    '',
    size,
    {
      ...frame(1, x, scaleFor(lines.flat(), subject.quantity)),
      marks: [
        Plot.frame({ anchor: 'bottom', strokeOpacity: 0.4 }),
        Plot.ruleX(changed, { strokeOpacity: 0.6, strokeDasharray: '3 3' }),
        Plot.text(uncrowded(changed, 'slow'.length, spacing), {
          x: (at: number) => at,
          text: (at: number) => words.get(at),
          frameAnchor: 'top',
          dy: -16,
          fontWeight: 600,
        }),
        marks,
      ],
    },
    stopsOf(history, keys, lines),
  );
}

/** A benchmark's headline from run to run of one device, with a rule at each run at which some case changed. */
export function historyChart(history: History, namesDevice: boolean): Drawing | undefined {
  const keys = chooseCases(history);
  if (keys.length === 0) return undefined;
  const lines = keys.map((key) => pointsOf(history, key));
  const { device } = (history.runs[0] as PastRun).column;
  const names = lines.map(([point]) => formatParameters(point?.result.parameters ?? {}));
  return {
    title: `${titleOf(history.benchmark.headline)} from run to run${namesDevice ? `, on ${shortName(device)}` : ''}`,
    note: captionOf([
      history.keys.length > MOST_CASES &&
        `These are ${keys.length} of ${counted(history.keys.length, 'case')}, with the best and those that changed most.`,
      history.shifts.length > 0
        ? 'A dashed rule marks a run at which some case changed, and a ring marks the case.'
        : describeNoChange([history]),
      lines.flat().some(({ interval }) => interval) && 'Bands are 95% intervals.',
      history.runs.length <= MOST_DOTS && lines.flat().some(isDoubtful) && HOLLOW_NOTE,
    ]),
    legend: history.keys.length > 1 ? names.map((name, series) => keyAt(series, name)) : [],
    ...drawPanels([{ title: '' }], (_, size) => historyPanel(history, keys, lines, size)),
  };
}
