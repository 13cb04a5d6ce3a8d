// What `bench explain` prints: a screen for each case.

import type { Explanation } from '../../stored/explanation.js';
import type { Timeline } from '../../stored/facts.js';
import { describeCase } from '../../stored/identity.js';
import type { MeasuredCase, Results } from '../../stored/results.js';
import { codesOf, doubtsOf, incompleteness } from '../lineup/doubts.js';
import { formatMargin, timeFigure } from '../lineup/figure.js';
import { groupBy, isMeasured } from '../lineup/group.js';
import {
  energyText,
  launchText,
  limitFigures,
  limitName,
  loopText,
  occupancyText,
  resourcesText,
  sensorsText,
  verdictOf,
} from '../text/explanation.js';
import { formatCount, formatPercent, formatSize, formatTime } from '../text/units.js';
import { grid, joinParagraphs, type Paint, painter } from './grid.js';
import { doubtLines, failureLines } from './problems.js';
import { deviceLine } from './run.js';

const BAR_WIDTH = 20;
/** So many fit on a screen with the rest. They are those that take the most time. */
const MOST = { steps: 8, kernels: 3 };
/** A launch that costs less than this share of a run is not worth a line. */
const NEGLIGIBLE = 0.01;

interface Row {
  name: string;
  share: number;
  text: string;
}

function bars(rows: Row[], paint: Paint): string[] {
  const bar = (share: number): string =>
    '█'.repeat(Math.round(Math.min(1, share) * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  return grid(
    [
      { cells: rows.map(({ name }) => paint(name)) },
      { cells: rows.map(({ share }) => paint(bar(share), 'dim')) },
      { right: true, cells: rows.map(({ share }) => paint(formatPercent(share))) },
      { cells: rows.map(({ text }) => paint(text)) },
    ],
    paint,
  );
}

function limitRows({ limits }: Explanation, { workingSet }: MeasuredCase): Row[] {
  return limits
    .filter(({ bound, share }) => bound !== 'launch' || share >= NEGLIGIBLE)
    .map((limit) => ({
      name: limitName(limit),
      share: limit.share,
      text:
        limitFigures(limit) +
        (limit.bound === 'memory' && workingSet ? `, on a working set of ${formatSize(workingSet)}` : ''),
    }));
}

function stepRows({ steps, gaps }: Timeline): Row[] {
  const longest = new Set(steps.toSorted((a, b) => b.time - a.time).slice(0, MOST.steps));
  const others = steps.filter((step) => !longest.has(step));
  const sum = (part: 'time' | 'share' | 'count'): number =>
    others.reduce((total, step) => total + step[part], 0);
  return [
    ...steps.filter((step) => longest.has(step)),
    ...(others.length > 0
      ? [{ name: 'other steps', time: sum('time'), share: sum('share'), count: sum('count') }]
      : []),
    ...(gaps ? [{ name: 'gaps', count: 1, ...gaps }] : []),
  ].map(({ name, kernel = name, count, time, share }: Timeline['steps'][number]) => ({
    name: kernel === name ? name : `${name}: ${kernel}`,
    share,
    text: formatTime(time) + (count > 1 ? ` in ${formatCount(count)} steps` : ''),
  }));
}

function kernelLines({ kernels = [], timeline, explain }: MeasuredCase, paint: Paint): string[] {
  const timeIn = (name: string): number =>
    timeline?.steps.reduce((total, step) => total + (step.kernel === name ? step.time : 0), 0) ?? 0;
  const occupancies = [...(explain?.occupancy ?? [])];
  const described = kernels.map((kernel) => {
    const occupancy =
      kernel.local && occupancies[0]?.kernel === kernel.name ? occupancies.shift() : undefined;
    const facts = [
      resourcesText(kernel),
      occupancy && occupancyText(occupancy),
      kernel.loop && loopText(kernel.loop),
    ];
    const lines = facts.flatMap((fact) => (fact ? `    ${paint(fact)}` : []));
    return {
      time: timeIn(kernel.name),
      lines: [`  ${paint(`kernel ${kernel.name}`, 'bold')}  ${paint(launchText(kernel))}`, ...lines],
    };
  });
  return described
    .sort((a, b) => b.time - a.time)
    .slice(0, MOST.kernels)
    .flatMap(({ lines }) => lines);
}

function screen(result: MeasuredCase, paint: Paint): string[] {
  const { explain, timeline } = result;
  const time = timeFigure(result);
  const labelled = (label: string, text: string): string[] =>
    text ? [`  ${paint(label, 'bold')}  ${paint(text)}`] : [];
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  return [
    [
      paint(describeCase(result), 'bold'),
      paint(`${formatTime(time.value)} ${formatMargin(time)}`.trimEnd()),
      paint(codesOf(doubtsOf(result)).join(' '), 'yellow'),
    ]
      .join('  ')
      .trimEnd(),
    ...(explain
      ? [`  ${paint(verdictOf(explain, result))}`, ...indented(bars(limitRows(explain, result), paint))]
      : []),
    ...(timeline
      ? [
          ...labelled('steps', 'in a further run, with each one timed'),
          ...indented(bars(stepRows(timeline), paint)),
        ]
      : []),
    ...kernelLines(result, paint),
    ...labelled('sensors', sensorsText(result)),
    ...labelled('energy', energyText(result)),
    ...(explain?.advice ?? []).flatMap(({ finding, remedy }) => [
      `  ${paint('try', 'green')}  ${paint(remedy)}`,
      `       ${paint(`since ${finding}`, 'dim')}`,
    ]),
  ];
}

export function renderExplanations(results: Results, options: { color?: boolean } = {}): string {
  const paint = painter(options.color ?? false);
  return joinParagraphs([
    ...results.devices.flatMap((device) => {
      const cases = results.cases.filter((result) => result.device === device.id);
      const failed = groupBy(
        cases.filter((result) => !isMeasured(result)),
        ({ suite, benchmark }) => `${suite}/${benchmark}`,
      );
      return [
        [deviceLine(device, paint)],
        ...cases.filter(isMeasured).map((result) => screen(result, paint)),
        ...failed.map((group) => [
          paint(describeCase({ ...group[0], parameters: {} }), 'bold'),
          ...failureLines(group, paint),
        ]),
      ];
    }),
    doubtLines(results.cases.filter(isMeasured), new Set(), paint),
    [paint(incompleteness(results) ?? '', 'yellow')],
  ]);
}
