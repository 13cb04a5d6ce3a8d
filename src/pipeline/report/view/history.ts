// What changed over a device's runs, in words.

import { type Group, groupBy } from '../../results/group-by.js';
import { shortName } from '../lineup/columns.js';
import { marksOf } from '../lineup/doubts.js';
import { benchmarkTitle, isMeasured } from '../lineup/group.js';
import { type History, isSameCode, type PastRun, type Shift } from '../lineup/history.js';
import { inOrderOfTime } from '../lineup/runs.js';
import { formatParameters } from '../text/parameters.js';
import { formatCommit, formatStart } from '../text/runs.js';
import { listed } from '../text/text.js';
import { counted, formatCount, formatFactors } from '../text/units.js';
import type { ChangeView, HistoryView } from './model.js';

/** More lines than this would push the rest of the top off the first screen. */
const MOST_AT_TOP = 6;
const MOST_GAPS_AT_TOP = 3;

/** As many benchmarks or runs as a sentence can name. */
const MOST_NAMED = 3;

/** `1.10× slower`, `1.08× to 1.12× faster`, `now invalid` */
export function describeShifts(shifts: Group<Shift>): string {
  const { kind } = shifts[0];
  if (kind === 'mended') return kind;
  if (kind === 'failed' || kind === 'missing')
    return `now ${[...new Set(shifts.map(({ after }) => after?.status ?? 'missing'))].join(' or ')}`;
  return `${formatFactors(shifts.map(({ ratio = 1 }) => ratio)).join(' to ')} ${kind}`;
}

/** What else is different in the later run, and may be the cause. */
function causesOf(shifts: Group<Shift>, { runs }: History): string[] {
  const differs = (factOf: (run: PastRun) => unknown): boolean =>
    shifts.some(({ from, at }) => factOf(runs[from] as PastRun) !== factOf(runs[at] as PastRun));
  const edited = ({ before, after }: Shift): boolean =>
    !!before.sourceHash && !!after?.sourceHash && !isSameCode(before, after);
  return [
    ...(shifts.some(edited) ? ['the kernel changed'] : []),
    ...(differs(({ column }) => column.device.driver) ? ['another driver'] : []),
    ...(differs(({ column }) => column.device.computeUnits) ? ['another number of compute units'] : []),
    ...(differs(({ run }) => run?.host.name) ? ['another host'] : []),
  ];
}

/** The warnings of the figures that a change in time rests on. */
function doubtsIn(shifts: Shift[]): string {
  const timed = shifts.flatMap(({ ratio, before, after }) => (ratio && after ? [before, after] : []));
  return [...new Set(timed.filter(isMeasured).flatMap(marksOf))].join(', ');
}

function scopeOf(shifts: Group<Shift>, { keys }: History): string {
  if (keys.length === 1) return '';
  if (shifts.length === keys.length) return `all ${counted(keys.length, 'case')}`;
  if (shifts.length === 1) return formatParameters(shifts[0].before.parameters);
  return `${formatCount(shifts.length)} of ${counted(keys.length, 'case')}`;
}

/** The cases of a benchmark that changed in the same way at one run. */
interface RunChange {
  history: History;
  shifts: Group<Shift>;
  past: PastRun;
}

/** Oldest first. */
function changesOf(history: History): RunChange[] {
  return groupBy(history.shifts, ({ at, kind }) => `${at} ${kind}`).map((shifts) => ({
    history,
    shifts,
    past: history.runs[shifts[0].at] as PastRun,
  }));
}

function changeView({ history, shifts, past }: RunChange, namesDevice = false): ChangeView {
  return {
    title: benchmarkTitle(history.benchmark),
    anchor: history.benchmark.anchor,
    kind: shifts[0].kind,
    change: describeShifts(shifts),
    run: past.name + (namesDevice ? ` on ${shortName(past.column.device)}` : ''),
    commit: past.run?.git && formatCommit(past.run.git),
    detail: [scopeOf(shifts, history), ...causesOf(shifts, history), doubtsIn(shifts)]
      .filter(Boolean)
      .join('; '),
  };
}

/** All of one benchmark's changes: device by device, the latest first. */
export function benchmarkChanges(histories: History[], namesDevice: boolean): ChangeView[] {
  return histories
    .flatMap((history) => changesOf(history).toReversed())
    .map((each) => changeView(each, namesDevice));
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

/** What to say where no change was found. Only a step that was judged `same` is evidence that nothing changed. */
export function describeNoChange(histories: History[]): string {
  const sum = (count: (history: History) => number): number =>
    histories.reduce((total, each) => total + count(each), 0);
  const same = sum(({ compared, unclear }) => compared - unclear.length);
  const open = sum(({ unclear, gaps }) => unclear.length + gaps.length);
  if (same === 0) return 'It is not known whether any run differs from the one before.';
  if (open === 0) return 'No run differs clearly from the one before.';
  return `Of ${counted(same + open, 'step')} from run to run, ${formatCount(same)} ${same === 1 ? 'shows' : 'show'} no change. Whether the rest do is not known.`;
}

/** A sentence for each reason why times could not be compared. */
export function describeGaps(histories: History[]): string[] {
  const all = histories.flatMap(({ benchmark, runs, gaps }) =>
    gaps.map(({ at, reason }) => ({ reason, title: benchmarkTitle(benchmark), run: runs[at]?.name ?? '' })),
  );
  return groupBy(all, ({ reason }) => reason).map((gaps) => {
    const names = (part: 'title' | 'run'): string =>
      listed([...new Set(gaps.map((gap) => gap[part]))], MOST_NAMED);
    return `${counted(gaps.length, 'step')} of ${names('title')} could not be compared, at ${names('run')}: ${gaps[0].reason}.`;
  });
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
    const changes = inOrderOfTime(own.toReversed().flatMap(changesOf), ({ past }) => past.run).toReversed();
    const more = changes.length - MOST_AT_TOP;
    const gaps = describeGaps(own);
    const untold = gaps.splice(MOST_GAPS_AT_TOP).length;
    return {
      title: `${formatCount(count)} runs of ${shortName(first.column.device)}`,
      period: [...new Set([first, last].flatMap(({ run }) => (run ? formatStart(run) : [])))].join(' to '),
      changes: changes.slice(0, MOST_AT_TOP).map((each) => changeView(each)),
      more: more > 0 ? counted(more, 'earlier change') : undefined,
      calm: changes.length === 0 ? describeNoChange(own) : undefined,
      unclear: describeUnclear(own),
      gaps:
        untold > 0
          ? [...gaps, `Other steps could not be compared for ${counted(untold, 'more reason')}.`]
          : gaps,
    };
  });
}
