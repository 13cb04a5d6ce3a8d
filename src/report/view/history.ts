// What changed over a device's runs, in words.

import { shortName } from '../lineup/columns.js';
import { marksOf } from '../lineup/doubts.js';
import { benchmarkTitle, type Group, groupBy, isMeasured } from '../lineup/group.js';
import { type History, inOrderOfTime, isSameCode, type PastRun, type Shift } from '../lineup/history.js';
import { formatParameters } from '../text/parameters.js';
import { formatCommit, formatStart } from '../text/runs.js';
import { counted, formatCount, formatRatio } from '../text/units.js';
import type { ChangeView, HistoryView } from './model.js';

/** More lines than this would push the rest of the top off the first screen. */
const MOST_AT_TOP = 6;

/** `1.10× slower`, `1.08× to 1.12× faster`, `now invalid` */
export function describeShifts(shifts: Group<Shift>): string {
  const { kind } = shifts[0];
  if (kind === 'mended') return kind;
  if (kind === 'failed') return `now ${[...new Set(shifts.map(({ after }) => after.status))].join(' or ')}`;
  const sizes = shifts.map(({ ratio = 1 }) => Math.max(ratio, 1 / ratio)).sort((a, b) => a - b);
  const ends = new Set([sizes[0], sizes.at(-1)].map((size = 1) => formatRatio(size)));
  return `${[...ends].join(' to ')} ${kind}`;
}

/** What else is different in the later run, and may be the cause. */
function causesOf(shifts: Group<Shift>, { runs }: History): string[] {
  const differs = (factOf: (run: PastRun) => string | undefined): boolean =>
    shifts.some(({ from, at }) => factOf(runs[from] as PastRun) !== factOf(runs[at] as PastRun));
  const built = shifts.filter(({ before, after }) => before.sourceHash && after.sourceHash);
  return [
    ...(built.some(({ before, after }) => !isSameCode(before, after)) ? ['the kernel changed'] : []),
    ...(differs(({ column }) => column.device.driver) ? ['another driver'] : []),
    ...(differs(({ run }) => run?.host.name) ? ['another host'] : []),
  ];
}

/** The warnings of the figures that a change in time rests on. */
function doubtsIn(shifts: Shift[]): string {
  const timed = shifts.flatMap(({ ratio, before, after }) => (ratio ? [before, after] : []));
  return [...new Set(timed.filter(isMeasured).flatMap(marksOf))].join(', ');
}

function scopeOf(shifts: Group<Shift>, { keys }: History): string {
  if (keys.length === 1) return '';
  if (shifts.length === keys.length) return `all ${counted(keys.length, 'case')}`;
  if (shifts.length === 1) return formatParameters(shifts[0].after.parameters);
  return `${formatCount(shifts.length)} of ${counted(keys.length, 'case')}`;
}

/** A line for each run and kind of change, oldest first. */
function changesOf(history: History): (ChangeView & { record: PastRun['run'] })[] {
  return groupBy(history.shifts, ({ at, kind }) => `${at} ${kind}`).map((shifts) => {
    const { name, run } = history.runs[shifts[0].at] as PastRun;
    return {
      title: benchmarkTitle(history.benchmark),
      anchor: history.benchmark.anchor,
      kind: shifts[0].kind,
      change: describeShifts(shifts),
      run: name,
      commit: run?.git && formatCommit(run.git),
      detail: [scopeOf(shifts, history), ...causesOf(shifts, history), doubtsIn(shifts)]
        .filter(Boolean)
        .join('; '),
      record: run,
    };
  });
}

/** All of one benchmark's changes: device by device, the latest first. */
export function benchmarkChanges(histories: History[], namesDevice: boolean): ChangeView[] {
  return histories.flatMap((history) => {
    const place = namesDevice ? ` on ${shortName((history.runs[0] as PastRun).column.device)}` : '';
    return changesOf(history)
      .map((change) => ({ ...change, run: change.run + place }))
      .toReversed();
  });
}

/** Without this, a history from a busy machine would read as one in which nothing changed. */
function describeUnclear(histories: History[]): string | undefined {
  const all = histories.flatMap((history) => history.unclear.map((shift) => ({ history, shift })));
  if (all.length === 0) return undefined;
  const sizeOf = ({ ratio = 1 }: Shift): number => Math.abs(Math.log(ratio));
  const { history, shift } = all.reduce((a, b) => (sizeOf(b.shift) > sizeOf(a.shift) ? b : a));
  const compared = histories.reduce((total, each) => total + each.compared, 0);
  const name = `${benchmarkTitle(history.benchmark)} ${scopeOf([shift], history)}`.trimEnd();
  const largest = [
    `${name} seems ${describeShifts([shift])} at ${history.runs[shift.at]?.name}`,
    ...causesOf([shift], history),
  ];
  return `Noise leaves ${formatCount(all.length)} of ${counted(compared, 'step')} from run to run unclear. The largest: ${largest.join('; ')}.`;
}

/** One for each device that has a history, with its latest changes first. */
export function historyViews(histories: History[]): HistoryView[] {
  return groupBy(histories, ({ runs }) => runs[0]?.column.device.id).map((own) => {
    const runs = inOrderOfTime(
      own.flatMap(({ runs }) => runs),
      ({ run }) => run,
    );
    const [first, last] = [runs[0], runs.at(-1)] as [PastRun, PastRun];
    const count = new Set(runs.map(({ column }) => column)).size;
    // Reversed twice, so that the changes of one run keep the benchmarks' order.
    const changes = inOrderOfTime(own.toReversed().flatMap(changesOf), ({ record }) => record).toReversed();
    const more = changes.length - MOST_AT_TOP;
    return {
      title: `${formatCount(count)} runs of ${shortName(first.column.device)}`,
      period: [...new Set([first, last].flatMap(({ run }) => (run ? formatStart(run) : [])))].join(' to '),
      changes: changes.slice(0, MOST_AT_TOP),
      more: more > 0 ? counted(more, 'earlier change') : undefined,
      unclear: describeUnclear(own),
    };
  });
}
