import { type CaseFacts, FACTS } from '../../../core/stored/facts.js';
import type { CaseResult, MeasuredCase } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import type { Figure } from '../../results/ratio.js';
import { timeOf } from '../../results/rounds.js';
import { type Benchmark, type Entry, measuredIn } from '../lineup/benchmarks.js';
import type { Column } from '../lineup/columns.js';
import {
  codesOf,
  errorNormOf,
  hasWideMargin,
  isFailure,
  marksOf,
  ownDoubts,
  splitCodes,
} from '../lineup/doubts.js';
import {
  figureOf,
  marginOf,
  metricsOf,
  type Quantity,
  sharedScale,
  stepNames,
  timeFigure,
  titleOf,
  WIDEST_MARGIN,
} from '../lineup/figure.js';
import { formatGain, formatGainInterval, gainOf } from '../lineup/gain.js';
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

function marginCell(time: Figure, { fullMargins }: TableOptions): Cell | string | undefined {
  const margin = marginOf(time);
  if (margin === undefined) return undefined;
  if (fullMargins || margin <= WIDEST_MARGIN) return formatPercent(margin);
  return { text: `>${formatPercent(WIDEST_MARGIN)}`, rank: (100 * margin).toFixed(0) };
}

/** `GB/s`, `GFLOP/J`, `energy (J)`. The unit of a rate, or of work for a joule, names it. */
function metricTitle(quantity: Quantity, unit: string): string {
  if (quantity.kind === 'rate' || (quantity.name.endsWith('/J') && unit.endsWith('/J'))) return unit;
  return `${titleOf(quantity)} ${unit && `(${unit})`}`.trimEnd();
}

function metricField(quantity: Quantity, measured: MeasuredCase[], best?: MeasuredCase): Field<Entry> {
  const { divisor, unit } = sharedScale(measured, quantity);
  return {
    ...figureField(metricTitle(quantity, unit), (result) => {
      const figure = figureOf(result, quantity);
      return figure && formatNumber(figure.value / divisor);
    }),
    style: best && (({ result }) => (result === best ? 'bold' : undefined)),
  };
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
  countField('sub-group', ({ kernels = [] }) =>
    Math.max(0, ...kernels.map(({ subGroupSize = 0 }) => subGroupSize)),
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

function notesCell({ result, column }: Entry, { reasons, brief = false }: TableOptions): Cell | string {
  if (result.status !== 'ok') return proseCell(`${result.status}: ${gistOf(result.message)}`);
  const doubts = [
    ...ownDoubts(result, brief && column.noise !== undefined),
    ...(gainOf(result, column)?.doubts ?? []),
  ];
  if (brief) {
    const [major, minor] = splitCodes(doubts);
    return { text: `${major} ${minor}`.trim(), words: true, style: major ? 'yellow' : 'dim' };
  }
  const text = codesOf(doubts).join(', ');
  return text && reasons ? { text, words: true, reasons: doubts.map(reasonOf) } : text;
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

/** `median device time` */
export function methodOf({ entries }: Benchmark): string {
  const methods = measuredIn(entries).map(
    ({ statistic, timer, cache }) => `${statistic} ${timer} time${cache === 'cold' ? ', cold cache' : ''}`,
  );
  return [...new Set(methods)].join('; ');
}

export interface TableOptions {
  /** Where there are several columns, the one that speed-ups refer to. */
  baseline?: Column;
  /** The most samples that a row may hold. */
  samples?: number;
  /** Whether a row holds its warnings' messages. */
  reasons?: boolean;
  /** Whether a huge ± keeps all its digits. */
  fullMargins?: boolean;
  /** For a terminal: without the columns after the notes, and the noise that a notice already tells. */
  brief?: boolean;
  /** The case whose headline figure is to stand out. */
  best?: MeasuredCase;
}

/** The table of cases in every format: a row for each case on each device, a case's devices together. */
export function caseTable({ entries, headline }: Benchmark, options: TableOptions): Table {
  const { baseline, samples, best } = options;
  const measured = measuredIn(entries);
  const fields: Field<Entry>[] = [
    ...parameterNames(entries.map(({ result }) => result)).map(parameterField),
    { title: 'device', words: true, cell: ({ column }) => baseline && column.name },
    ...(sizesDiffer(entries) ? [SIZE_FIELD] : []),
    figureField('time', (result) => timeCell(timeOf(result))),
    {
      ...figureField('±', (result) => marginCell(timeFigure(result), options)),
      style: ({ result }) => (result.status === 'ok' && hasWideMargin(result) ? 'yellow' : 'dim'),
    },
    ...metricsOf(measured).map((quantity) =>
      metricField(quantity, measured, quantity.name === headline.name ? best : undefined),
    ),
    ...gainFields(entries),
    ...(baseline ? [speedupField(baseline, headline)] : []),
    ...stepNames(measured).map((name) => figureField(name, ({ steps }) => timeCell(own(steps, name)))),
    figureField('error norm', (result) =>
      errorNormOf(result) > 0 ? errorNormOf(result).toExponential(1) : '',
    ),
    ...factFields(),
    ...EXPLAINED,
    { title: 'notes', words: true, cell: (entry) => notesCell(entry, options), style: () => 'yellow' },
    ...(options.brief ? [] : INSPECTED),
  ];
  return tabulate(groupBy(entries, ({ key }) => key).flat(), fields, ({ result }) => ({
    kind: kindOf(result),
    samples: samples && result.status === 'ok' ? sampleView(result, samples) : undefined,
  }));
}
