import type { Figure } from '../../results/ratio.js';
import { timeOf } from '../../results/rounds.js';
import { type CaseFacts, FACTS } from '../../stored/facts.js';
import type { CaseResult, MeasuredCase } from '../../stored/results.js';
import { type Benchmark, type Entry, measuredIn } from '../lineup/benchmarks.js';
import type { Column } from '../lineup/columns.js';
import { codesOf, doubtsOf, errorNormOf, isFailure, marksOf } from '../lineup/doubts.js';
import {
  figureOf,
  formatFullMargin,
  formatMargin,
  marginOf,
  metricsOf,
  type Quantity,
  sharedScale,
  stepNames,
  timeFigure,
  titleOf,
} from '../lineup/figure.js';
import { formatGain, formatGainInterval, gainOf } from '../lineup/gain.js';
import { groupBy } from '../lineup/group.js';
import { bufferTotal, sizesDiffer } from '../lineup/sizes.js';
import { formatSpeedup, speedupOf } from '../lineup/speedup.js';
import { formatFact } from '../text/fact.js';
import { formatParameter, own, parameterNames } from '../text/parameters.js';
import { linesOf, shorten } from '../text/text.js';
import { counted, formatCount, formatNumber, formatPercent, formatSize, formatTime } from '../text/units.js';
import type { Cell, Table } from './model.js';
import { reasonOf } from './reasons.js';
import { sampleView } from './samples.js';
import { type Field, tabulate } from './table.js';

/** A table row shows a shortened message. The benchmark's list of problems has it in full. */
const LONGEST_REASON = 160;

export function timeCell(nanoseconds: number | undefined): Cell | undefined {
  if (nanoseconds === undefined) return undefined;
  return { text: formatTime(nanoseconds), order: String(Number(nanoseconds.toPrecision(5))) };
}

export function gistOf(message: string): string {
  return shorten(linesOf(message).join(' '), LONGEST_REASON);
}

export function proseCell(text: string): Cell | string {
  return text && { text, words: true, prose: true };
}

/** A field that is empty for a case without figures. */
function figureField(title: string, cell: Field<MeasuredCase>['cell']): Field<Entry> {
  return { title, cell: ({ result }) => (result.status === 'ok' ? cell(result) : undefined) };
}

function parameterField(name: string): Field<Entry> {
  return {
    title: name,
    cell: ({ result }) => {
      const value = own(result.parameters, name) ?? '';
      const text = formatParameter(value);
      return text === String(value) ? text : { text, order: String(value) };
    },
  };
}

function marginCell(time: Figure, full: boolean): Cell | string {
  const [brief, whole] = [formatMargin(time).replace('± ', ''), formatFullMargin(time).replace('± ', '')];
  return full || brief === whole ? whole : { text: brief, rank: (100 * (marginOf(time) ?? 0)).toFixed(0) };
}

/** `GB/s`, `GFLOP/J`, `energy (J)`. The unit of a rate, or of work for a joule, names it. */
function metricTitle(quantity: Quantity, unit: string): string {
  if (quantity.kind === 'rate' || (quantity.name.endsWith('/J') && unit.endsWith('/J'))) return unit;
  return `${titleOf(quantity)} ${unit && `(${unit})`}`.trimEnd();
}

function metricField(quantity: Quantity, measured: MeasuredCase[]): Field<Entry> {
  const { divisor, unit } = sharedScale(measured, quantity);
  return figureField(metricTitle(quantity, unit), (result) => {
    const figure = figureOf(result, quantity);
    return figure && formatNumber(figure.value / divisor);
  });
}

function factFields(): Field<Entry>[] {
  return Object.entries(FACTS).flatMap(([name, display]) =>
    display.title
      ? [figureField(display.title, (result) => formatFact(result[name as keyof CaseFacts], display))]
      : [],
  );
}

function countField(title: string, count: (result: MeasuredCase) => number | undefined): Field<Entry> {
  return figureField(title, (result) => {
    const value = count(result);
    return value ? formatCount(value) : undefined;
  });
}

const EXPLAINED: Field<Entry>[] = [
  { ...figureField('bound', ({ explain }) => explain?.bound), words: true },
  figureField('of limit', ({ explain }) =>
    explain?.share === undefined ? '' : formatPercent(explain.share),
  ),
];

/** These stand after the notes, so that they push no warning out of sight. */
const INSPECTED: Field<Entry>[] = [
  countField('registers', ({ kernels = [] }) =>
    Math.max(0, ...kernels.map(({ registers = 0 }) => registers)),
  ),
  countField('MHz', ({ sensors }) => sensors?.clockMHz),
  countField('W', ({ sensors }) => (sensors?.sustained ? sensors.watts : undefined)),
  countField('°C', ({ sensors }) => sensors?.celsius),
];

function speedupField(baseline: Column, headline: Quantity): Field<Entry> {
  return {
    title: 'speed-up',
    cell: ({ key, column, result }) => {
      const base = baseline.cases.get(key);
      if (column === baseline || result.status !== 'ok' || base?.status !== 'ok') return undefined;
      const speedup = speedupOf(result, base, headline);
      return speedup && formatSpeedup(speedup);
    },
  };
}

/** The fields of speed-ups over the benchmark's baseline case. Runs that name different baselines get one each. */
function gainFields(entries: Entry[]): Field<Entry>[] {
  const gains = new Map(entries.map((entry) => [entry, gainOf(entry.result, entry.column)]));
  const baselines = new Set([...gains.values()].flatMap((gain) => gain?.over ?? []));
  return [...baselines].map((over) => ({
    title: `over ${over}`,
    cell: (entry) => {
      const gain = gains.get(entry);
      if (gain?.over !== over) return undefined;
      return {
        text: `${formatGain(gain)} ${formatGainInterval(gain)}`.trimEnd(),
        rank: gain.value.toPrecision(5),
      };
    },
  }));
}

function notesCell({ result, column }: Entry, explained: boolean): Cell | string {
  if (result.status !== 'ok') return proseCell(`${result.status}: ${gistOf(result.message)}`);
  const doubts = [...doubtsOf(result), ...(gainOf(result, column)?.doubts ?? [])];
  const text = codesOf(doubts).join(', ');
  return text && explained ? { text, words: true, reasons: doubts.map(reasonOf) } : text;
}

const SIZE_FIELD = figureField('buffers', (result) => {
  const total = bufferTotal(result);
  return total === undefined ? undefined : { text: formatSize(total), order: String(total) };
});

function kindOf(result: CaseResult): string | undefined {
  if (result.status === 'ok') return marksOf(result).length > 0 ? 'warning' : undefined;
  return isFailure(result) ? 'failed' : 'skipped';
}

/** `18 cases`, `18 cases on 2 devices` or `18 cases in 5 runs` */
export function extentOf({ entries }: Benchmark): string {
  const cases = counted(new Set(entries.map(({ key }) => key)).size, 'case');
  const runs = new Set(entries.map(({ column }) => column)).size;
  const devices = new Set(entries.map(({ result }) => result.device)).size;
  if (runs < 2) return cases;
  return runs === devices ? `${cases} on ${devices} devices` : `${cases} in ${runs} runs`;
}

/** A row for each case on each device, a case's devices together. */
export function caseTable(
  { entries, headline }: Benchmark,
  baseline: Column | undefined,
  room: { samples: number; reasons: boolean; fullMargins: boolean },
): Table {
  const measured = measuredIn(entries);
  const fields: Field<Entry>[] = [
    ...parameterNames(entries.map(({ result }) => result)).map(parameterField),
    { title: 'device', words: true, cell: ({ column }) => baseline && column.name },
    ...(sizesDiffer(entries) ? [SIZE_FIELD] : []),
    figureField('time', (result) => timeCell(timeOf(result))),
    figureField('±', (result) => marginCell(timeFigure(result), room.fullMargins)),
    ...metricsOf(measured).map((quantity) => metricField(quantity, measured)),
    ...gainFields(entries),
    ...(baseline ? [speedupField(baseline, headline)] : []),
    ...stepNames(measured).map((name) => figureField(name, ({ steps }) => timeCell(own(steps, name)))),
    figureField('error norm', (result) =>
      errorNormOf(result) > 0 ? errorNormOf(result).toExponential(1) : '',
    ),
    ...factFields(),
    ...EXPLAINED,
    { title: 'notes', words: true, cell: (entry) => notesCell(entry, room.reasons) },
    ...INSPECTED,
  ];
  return tabulate(groupBy(entries, ({ key }) => key).flat(), fields, ({ result }) => ({
    kind: kindOf(result),
    samples: result.status === 'ok' ? sampleView(result, room.samples) : undefined,
  }));
}
