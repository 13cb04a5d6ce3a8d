import type { CaseIdentity, Device, RunRecord, Warning } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { isMinor } from '../../results/warnings.js';
import type { CaseComparison, Comparison, UnmatchedCase } from '../../verdicts/comparison.js';
import { isJudged } from '../../verdicts/gate.js';
import { benchmarkTitle } from '../lineup/group.js';
import { formatParameters, listCases } from '../text/parameters.js';
import { linesOf } from '../text/text.js';
import { counted, formatCount } from '../text/units.js';
import { gistOf, proseCell, timeCell } from './cases.js';
import type { ComparisonView, Problem, Style, Table } from './model.js';
import { MOST_MESSAGES } from './problems.js';
import { describeRun } from './runs.js';
import { type Field, tabulate } from './table.js';

/** What a comparison does not hold of how it was made. */
export interface ComparisonOrigin {
  /** The base and the new run, each with the path that it was read from. */
  runs?: { path: string; run?: RunRecord }[];
  /** As given to `compare`. */
  threshold?: number;
}

const CHANGE = new Intl.NumberFormat('en-US', {
  style: 'percent',
  minimumFractionDigits: 1,
  signDisplay: 'exceptZero',
});

/** `+3.1%` for a ratio of 1.031. */
function formatChange(ratio: number): string {
  return CHANGE.format(ratio - 1);
}

function isBroken({ regression, verdict }: CaseComparison): boolean {
  return regression && verdict !== 'slower';
}

function isMended({ base, new: next }: CaseComparison): boolean {
  return next.status === 'ok' && base.status !== 'ok' && base.status !== 'skipped';
}

function verdictOf(entry: CaseComparison): string {
  return isMended(entry) ? 'mended' : entry.verdict;
}

function kindOf(entry: CaseComparison): string {
  return isBroken(entry) ? 'failed' : verdictOf(entry);
}

const STYLES: Record<string, Style> = { failed: 'red', slower: 'red', faster: 'green', unclear: 'yellow' };

const IDENTITY: Field<CaseIdentity>[] = [
  { title: 'benchmark', words: true, cell: benchmarkTitle },
  { title: 'parameters', words: true, cell: ({ parameters }) => formatParameters(parameters) },
];

function verdictTable(cases: CaseComparison[], pairs: number): Table {
  const devices = ({ base, new: next }: CaseComparison): string =>
    base.device === next.device ? next.device : `${base.device} → ${next.device}`;
  const fields: Field<CaseComparison>[] = [
    {
      title: 'verdict',
      words: true,
      cell: (entry) =>
        isBroken(entry) && entry.verdict !== 'unbuildable' ? entry.new.status : verdictOf(entry),
      style: (entry) => STYLES[kindOf(entry)],
    },
    ...IDENTITY,
    { title: 'device', words: true, cell: (entry) => (pairs > 1 ? devices(entry) : '') },
    { title: 'base', cell: ({ base }) => timeCell(base.time) },
    { title: 'new', cell: (entry) => timeCell(entry.new.time) },
    { title: 'change', cell: ({ ratio }) => (ratio === null ? '' : formatChange(ratio)) },
    {
      title: 'interval',
      cell: ({ interval, ratio }) =>
        interval && {
          text: `${formatChange(interval.low)} to ${formatChange(interval.high)}`,
          rank: ratio?.toPrecision(5),
        },
    },
    {
      title: 'notes',
      words: true,
      cell: ({ reason, notes }) => proseCell([...(reason ? [gistOf(reason)] : []), ...notes].join('; ')),
    },
  ];
  return tabulate(cases, fields, (entry) => ({ kind: kindOf(entry) }));
}

function unmatchedTable(cases: UnmatchedCase[]): Table {
  const fields: Field<UnmatchedCase>[] = [
    ...IDENTITY,
    { title: 'device', words: true, cell: ({ device }) => device },
    { title: 'time', cell: ({ time }) => timeCell(time) },
    { title: 'status', words: true, cell: ({ status }) => (status === 'ok' ? '' : status) },
  ];
  return tabulate(cases, fields, () => ({}));
}

function brokenProblems(cases: CaseComparison[]): Problem[] {
  return groupBy(cases.filter(isBroken), (entry) => `${benchmarkTitle(entry)}\0${entry.reason}`)
    .slice(0, MOST_MESSAGES)
    .map((group) => ({
      kind: 'failed',
      code: group[0].new.status,
      scope: `${benchmarkTitle(group[0])} ${listCases(group)}`.trimEnd(),
      message: linesOf(group[0].reason ?? '').join('\n'),
    }));
}

function warningProblem({ code, message, remedy }: Warning, cases: CaseComparison[]): Problem {
  const count = cases.filter(({ notes }) => notes.includes(code)).length;
  const scope = counted(count, 'case') + (count > 1 ? '; in one of them' : '');
  return {
    kind: 'warning',
    code,
    scope,
    message: linesOf(message).join('\n'),
    remedy,
    minor: isMinor({ code }),
  };
}

function describePair(base: Device, next: Device): string {
  const describe = ({ name, platform }: Device): string => `${name} (${platform})`;
  return base.id === next.id ? describe(next) : `${describe(base)} → ${describe(next)}`;
}

function titleOf(cases: CaseComparison[]): string {
  const regressions = cases.filter(({ regression }) => regression).length;
  if (regressions > 0) return counted(regressions, 'regression');
  if (cases.length === 0) return 'No case in common';
  return cases.some(isJudged) ? 'No regression found' : 'No case could be judged';
}

function judgedCount(cases: CaseComparison[], total: number): string {
  return `${formatCount(cases.filter(isJudged).length)} of ${counted(total, 'case')} judged`;
}

function describeThreshold(threshold: number | undefined): string {
  const slowdown = threshold
    ? `a confident slowdown past the threshold of ${Number((threshold * 100).toPrecision(6))}%`
    : 'any confident slowdown (the threshold is 0%)';
  return `A regression is ${slowdown}, or a case that now fails.`;
}

export function comparisonView(
  { devices, cases, totals = [], added, removed, notes, warnings }: Comparison,
  { runs, threshold }: ComparisonOrigin = {},
): ComparisonView {
  const size = ({ ratio }: CaseComparison): number => Math.abs(Math.log(ratio ?? 1));
  const judged = (verdict: string): CaseComparison[] =>
    cases
      .filter((entry) => verdictOf(entry) === verdict && !entry.regression)
      .sort((a, b) => size(b) - size(a));
  const section = (
    title: string,
    important: boolean,
    chosen: CaseComparison[],
  ): ComparisonView['sections'][0] => ({
    title,
    important,
    table: verdictTable(chosen, devices.length),
  });
  const regressions = cases
    .filter(({ regression }) => regression)
    .sort((a, b) => Number(isBroken(b)) - Number(isBroken(a)) || size(b) - size(a));
  const words = [
    ...cases.map((entry) => (isBroken(entry) ? 'now failing' : verdictOf(entry))),
    ...added.map(() => 'added'),
    ...removed.map(() => 'removed'),
  ];
  const tally = ['now failing', 'slower', 'faster', 'mended', 'same', 'unclear', 'added', 'removed'].flatMap(
    (word) => {
      const count = words.filter((each) => each === word).length;
      return count > 0 ? `${formatCount(count)} ${word}` : [];
    },
  );
  return {
    title: titleOf(cases),
    regressed: regressions.length > 0,
    tally: tally.join(', '),
    judged: judgedCount(cases, words.length),
    runs: (runs ?? []).map(({ path, run }, index) => ({
      role: index === 0 ? 'base' : 'new',
      name: run?.label ? `${run.label} (${path})` : path,
      description: run && describeRun(run),
    })),
    threshold: runs && describeThreshold(threshold),
    devices: devices.map((pair) => describePair(pair.base, pair.new)),
    notices: notes,
    problems: [...brokenProblems(cases), ...warnings.map((warning) => warningProblem(warning, cases))],
    sections: [
      section('Regressions', true, regressions),
      section('Whole workloads', true, totals),
      section('Slower, within the threshold', true, judged('slower')),
      section('Faster', true, judged('faster')),
      section('Mended', true, judged('mended')),
      section('Unclear', false, judged('unclear')),
      section('Same', false, judged('same')),
      { title: 'Added', important: false, table: unmatchedTable(added) },
      { title: 'Removed', important: false, table: unmatchedTable(removed) },
    ].filter(({ table }) => table.rows.length > 0),
  };
}
