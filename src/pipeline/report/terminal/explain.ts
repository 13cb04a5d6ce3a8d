// What `bench explain` prints: a screen for each case.

import { describeCase } from '../../../core/stored/identity.js';
import type { MeasuredCase, Results } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { codesOf, doubtsOf, incompleteness } from '../lineup/doubts.js';
import { formatMargin, timeFigure } from '../lineup/figure.js';
import { isMeasured } from '../lineup/group.js';
import {
  energyText,
  kernelsText,
  limitRows,
  type ShareRow,
  sensorsText,
  stepRows,
  verdictOf,
} from '../text/explanation.js';
import { formatPercent, formatTime } from '../text/units.js';
import { coverageRemarks } from '../view/remarks.js';
import { grid, joinParagraphs, type Paint, painter } from './grid.js';
import { doubtLines, failureLines, remarkLines } from './problems.js';
import { deviceLine } from './run.js';

const BAR_WIDTH = 20;

function bars(rows: ShareRow[], paint: Paint): string[] {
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
    ...remarkLines(coverageRemarks([result]), paint),
    ...(explain
      ? [`  ${paint(verdictOf(explain, result))}`, ...indented(bars(limitRows(explain, result), paint))]
      : []),
    ...(timeline
      ? [
          ...labelled('steps', 'in a further run, with each one timed'),
          ...indented(bars(stepRows(timeline), paint)),
        ]
      : []),
    ...kernelsText(result).flatMap(({ name, facts: [launch = '', ...more] }) => [
      ...labelled(`kernel ${name}`, launch),
      ...more.map((fact) => `    ${paint(fact)}`),
    ]),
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
