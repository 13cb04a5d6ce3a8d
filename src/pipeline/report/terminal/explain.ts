// What `bench explain` prints: a screen for each case.

import type { Advice } from '../../../core/stored/explanation.js';
import { describeCase } from '../../../core/stored/identity.js';
import type { Counters } from '../../../core/stored/profile.js';
import type { MeasuredCase, Results } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { doubtsOf, incompleteness } from '../lineup/doubts.js';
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
import {
  countersNote,
  countersText,
  otherFindings,
  placeOf,
  profileGaps,
  workText,
} from '../text/profile.js';
import { formatPercent, formatTime } from '../text/units.js';
import { coverageRemarks } from '../view/remarks.js';
import { grid, joinParagraphs, type Paint, painter } from './grid.js';
import { doubtLines, failureLines, marks, remarkLines } from './problems.js';
import { deviceLine } from './run.js';

const BAR_WIDTH = 20;
/** The page and the results have them all. */
const MOST_FINDINGS = 3;
const BUSY = 0.05;

function excerptLine(advice: Advice, paint: Paint): string[] {
  return advice.line ? [`       ${paint(placeOf(advice), 'bold')} | ${paint(advice.excerpt ?? '')}`] : [];
}

/** The lines at which the most samples found a warp. */
function busiestLines({ lines }: Counters, { explain }: MeasuredCase): string[] {
  return lines
    .filter(({ samples }) => samples >= BUSY)
    .sort((a, b) => b.samples - a.samples)
    .slice(0, MOST_FINDINGS)
    .flatMap((each) => {
      const text = explain?.source?.find((line) => placeOf(line) === placeOf(each))?.text.trim() ?? '';
      return [
        `${formatPercent(each.samples)} of the samples: ${countersNote(each)}`,
        `   ${placeOf(each)} | ${text}`,
      ];
    });
}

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
  const section = (label: string, [first = '', ...more]: string[]): string[] => [
    ...labelled(label, first),
    ...more.map((fact) => `    ${paint(fact)}`),
  ];
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  return [
    [
      paint(describeCase(result), 'bold'),
      paint(`${formatTime(time.value)} ${formatMargin(time)}`.trimEnd()),
      marks(doubtsOf(result), paint),
    ]
      .join('  ')
      .trimEnd(),
    ...remarkLines(coverageRemarks([result]), paint),
    ...(explain
      ? [`  ${paint(verdictOf(explain))}`, ...indented(bars(limitRows(explain, result), paint))]
      : []),
    ...(timeline
      ? [
          ...labelled('steps', 'in a further run, with each one timed'),
          ...indented(bars(stepRows(timeline), paint)),
        ]
      : []),
    ...kernelsText(result).flatMap(({ name, facts }) => section(`kernel ${name}`, facts)),
    ...section('work', workText(result)),
    ...(result.profiles ?? []).flatMap(({ kernel, counters }) =>
      counters
        ? section(`counters of ${kernel}`, [...countersText(counters), ...busiestLines(counters, result)])
        : [],
    ),
    ...labelled('sensors', sensorsText(result)),
    ...labelled('energy', energyText(result)),
    ...profileGaps(result).map((gap) => `  ${paint(gap, 'dim')}`),
    ...(explain?.advice ?? []).flatMap((advice) => [
      `  ${paint('try', 'green')}  ${paint(advice.remedy)}`,
      `       ${paint(`since ${advice.finding}`, 'dim')}`,
      ...excerptLine(advice, paint),
    ]),
    ...labelled('no advice', explain?.noAdvice ?? ''),
    ...otherFindings(result)
      .slice(0, MOST_FINDINGS)
      .flatMap((each) => [
        ...labelled('also', `${each.finding} (${each.code}${each.onCpu ? '' : ', on a GPU'})`),
        ...excerptLine(each, paint),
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
