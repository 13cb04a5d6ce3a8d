import { TRUST, trustIn } from '../../results/warnings.js';
import type { MeasuredCase } from '../../stored/results.js';
import { bestOf } from '../lineup/best.js';
import type { Column } from '../lineup/columns.js';
import { codesOf, errorNormOf, hasWideMargin, ownDoubts } from '../lineup/doubts.js';
import {
  figureOf,
  formatMargin,
  headlineOf,
  metricsOf,
  type Quantity,
  sharedScale,
  stepNames,
  timeFigure,
  titleOf,
} from '../lineup/figure.js';
import { formatGain, formatGainInterval, gainOf } from '../lineup/gain.js';
import { formatParameter, own, parameterNames } from '../text/parameters.js';
import { counted, decimalPads, formatNumber, formatTime } from '../text/units.js';
import { type GridColumn, grid, type Paint } from './grid.js';

/** About a screen. A longer sweep is better read in the report, which sorts and filters. */
const MOST_ROWS = 60;

/** How many of a longer sweep's cases are shown. */
const ROWS_WHEN_CUT = 20;

/** The best cases where they can be ranked, or else the first; in the order of the run. */
function selectRows(cases: MeasuredCase[], headline: Quantity): MeasuredCase[] {
  if (headline.better !== 'higher') return cases.slice(0, ROWS_WHEN_CUT);
  const ranked = cases
    .map((result) => ({ result, value: figureOf(result, headline)?.value ?? -Number.MAX_VALUE }))
    .sort((a, b) => b.value - a.value);
  const kept = new Set(ranked.slice(0, ROWS_WHEN_CUT).map(({ result }) => result));
  return cases.filter((result) => kept.has(result));
}

/** Each row's speed-up over the benchmark's baseline case, its interval, and the doubts that it inherits. */
function gainColumns(rows: MeasuredCase[], device: Column, paint: Paint): GridColumn[] {
  const gains = rows.map((result) => gainOf(result, device));
  return [
    {
      title: `over ${gains.find(Boolean)?.over}`,
      right: true,
      cells: gains.map((gain) => (gain ? paint(formatGain(gain)) : '')),
    },
    { cells: gains.map((gain) => (gain ? paint(formatGainInterval(gain), 'dim') : '')) },
    { cells: gains.map((gain) => paint(codesOf(gain?.doubts ?? []).join(', '), 'yellow')) },
  ];
}

/** The table of one benchmark's measured cases on one device. */
export function caseTable(cases: MeasuredCase[], device: Column, paint: Paint): string[] {
  const { searches, noise } = device;
  const headline = headlineOf(cases);
  const best = bestOf(cases, headline, searches);
  const rows = cases.length > MOST_ROWS ? selectRows(cases, headline) : cases;
  const column = (title: string, textOf: (result: MeasuredCase) => string | undefined): GridColumn => ({
    title,
    right: true,
    cells: rows.map((result) => paint(textOf(result) ?? '')),
  });
  const metric = (quantity: Quantity): GridColumn => {
    const scale = sharedScale(rows, quantity);
    const starred = quantity.name === headline.name && rows.length > 1 && !best?.caveat;
    const amounts = rows.map((result) => {
      const figure = figureOf(result, quantity);
      return figure ? formatNumber(figure.value / scale.divisor) : '';
    });
    const pads = decimalPads(amounts);
    const cells = rows.map((result, row) => {
      const text = `${amounts[row]}${' '.repeat(pads[row]?.length ?? 0)}${scale.unit && ` ${scale.unit}`}`;
      const leads = starred && result === best?.result && trustIn(result) === TRUST.validated;
      return amounts[row] ? paint(text, leads ? 'bold' : undefined) : '';
    });
    return { title: titleOf(quantity), right: true, cells };
  };
  const lines = grid(
    [
      ...parameterNames(rows).map((name) =>
        column(name, ({ parameters }) => formatParameter(own(parameters, name) ?? '')),
      ),
      column('time', (result) => formatTime(timeFigure(result).value)),
      {
        cells: rows.map((result) =>
          paint(formatMargin(timeFigure(result)), hasWideMargin(result) ? 'yellow' : 'dim'),
        ),
      },
      ...metricsOf(rows).map(metric),
      ...gainColumns(rows, device, paint),
      ...stepNames(rows).map((name) =>
        column(name, ({ steps }) => {
          const time = own(steps, name);
          return time === undefined ? '' : formatTime(time);
        }),
      ),
      column('error norm', (result) => (errorNormOf(result) > 0 ? errorNormOf(result).toExponential(1) : '')),
      {
        cells: rows.map((result) =>
          paint(codesOf(ownDoubts(result, noise !== undefined)).join(' '), 'yellow'),
        ),
      },
    ],
    paint,
  );
  if (rows.length === cases.length) return lines;
  const shown = `the ${headline.better === 'higher' ? 'best' : 'first'} ${rows.length}`;
  const left = counted(cases.length - rows.length, 'more row');
  return [...lines, paint(`  These are ${shown}; the report has ${left}.`, 'dim')];
}
