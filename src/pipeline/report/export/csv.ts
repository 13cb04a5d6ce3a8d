import { stringify } from 'csv-stringify/sync';
import type { MeasuredCase } from '../../../core/stored/results.js';
import { timeOf } from '../../results/rounds.js';
import { type Entry, measuredIn } from '../lineup/benchmarks.js';
import { figureOf, metricsOf, stepNames, timeFigure } from '../lineup/figure.js';
import { gainOf } from '../lineup/gain.js';
import type { Lineup } from '../lineup/lineup.js';
import { own, parameterNames } from '../text/parameters.js';
import { printable } from '../text/text.js';
import { entriesOf } from './names.js';

type Value = string | number | boolean | undefined;
type Field = [title: string, value: (entry: Entry) => Value];

function figureField(title: string, value: (result: MeasuredCase) => Value): Field {
  return [title, ({ result }) => (result.status === 'ok' ? value(result) : undefined)];
}

/** These come last, and only where some case has a speed-up, so that the other columns keep their places. */
const SPEEDUP_FIELDS: Field[] = [
  figureField('speedup', ({ speedup }) => speedup?.value),
  figureField('speedup_low', ({ speedup }) => speedup?.interval?.low),
  figureField('speedup_high', ({ speedup }) => speedup?.interval?.high),
  ['speedup_over', ({ result, column }) => gainOf(result, column)?.over],
];

/** A spreadsheet runs a cell that begins like a formula; a leading quote makes it text. Numbers stay numbers. */
function escapeFormula(text: string): string {
  const clean = printable(text);
  return /^\s*[=+\-@]|^\t/.test(clean) && !/^-\d+$/.test(clean) ? `'${clean}` : clean;
}

/** A row for each case on each device, with unscaled figures. */
export function exportCsv(lineup: Lineup): string {
  const entries = entriesOf(lineup);
  const measured = measuredIn(entries);
  const fields: Field[] = [
    ['suite', ({ result }) => result.suite],
    ['benchmark', ({ result }) => result.benchmark],
    ['device', ({ column }) => column.name],
    ['device_id', ({ result }) => result.device],
    ...parameterNames(entries.map(({ result }) => result)).map(
      (name): Field => [`parameter:${name}`, ({ result }) => own(result.parameters, name)],
    ),
    ['status', ({ result }) => result.status],
    figureField('validated', ({ validated }) => validated),
    figureField('timer', ({ timer }) => timer),
    figureField('statistic', ({ statistic }) => statistic),
    figureField('batch', ({ batch }) => batch),
    figureField('samples', ({ samples, timer }) => samples[timer].length),
    figureField('time_ns', timeOf),
    figureField('low_ns', (result) => timeFigure(result).interval?.low),
    figureField('high_ns', (result) => timeFigure(result).interval?.high),
    figureField('median_ns', ({ time }) => time.median),
    figureField('min_ns', ({ time }) => time.min),
    figureField('mean_ns', ({ time }) => time.mean),
    ...metricsOf(measured).map((quantity) =>
      figureField(
        `metric:${quantity.name} (${quantity.unit})`,
        (result) => figureOf(result, quantity)?.value,
      ),
    ),
    ...stepNames(measured).map((name) => figureField(`step:${name} (ns)`, ({ steps }) => own(steps, name))),
    figureField('warnings', ({ warnings }) => warnings.map(({ code }) => code).join(' ')),
    ['message', ({ result }) => (result.status === 'ok' ? undefined : result.message)],
    ...(measured.some(({ speedup }) => speedup) ? SPEEDUP_FIELDS : []),
  ];
  const rows = entries.map((entry) => fields.map(([, value]) => value(entry)));
  return stringify([fields.map(([title]) => title), ...rows], {
    cast: { boolean: String, string: escapeFormula },
  });
}
