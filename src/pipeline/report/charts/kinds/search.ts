import { formatValue, isBetter } from '../../lineup/figure.js';
import { thinToExtremes } from '../../lineup/group.js';
import { formatParameters } from '../../text/parameters.js';
import { settingOf, type TitledSearch } from '../../view/searches.js';
import { classAt, colorAt, keyAt } from '../palette.js';
import { type Drawing, drawPanel, drawPanels, frame, type Size } from '../panel.js';
import * as Plot from '../plot.js';
import type { Stop } from '../readout.js';
import { formatTick, valueScale } from '../scales.js';

/** More dots than this overlap too much to read. The line of the best so far is never thinned. */
const MOST_TRIALS = 500;

interface Trial {
  trial: number;
  value: number;
}

function trialsOf({ trials }: TitledSearch): Trial[] {
  return trials.flatMap(({ value }, index) => (value === undefined ? [] : { trial: index + 1, value }));
}

function stopsOf(search: TitledSearch, drawn: Trial[], records: Trial[], finals: Trial[]): Stop[] {
  const { trials, quantity, winners } = search;
  const line = (series: number, { value }: Trial): Stop['lines'][0] => [series, formatValue(value, quantity)];
  return [
    ...drawn.map((each) => ({
      x: each.trial,
      heading: `trial ${each.trial} · ${formatParameters(settingOf(search, trials[each.trial - 1]?.parameters ?? {}))}`,
      lines: [line(0, each), line(1, records.findLast(({ trial }) => trial <= each.trial) ?? each)],
    })),
    ...finals.map((each) => ({
      x: each.trial,
      heading: formatParameters(settingOf(search, winners[0] ?? {})),
      lines: [line(2, each)],
    })),
  ];
}

function searchPanel(search: TitledSearch, size: Size): string {
  const { quantity, final } = search;
  const trials = trialsOf(search);
  const records: Trial[] = [];
  for (const trial of trials) {
    const record = records.at(-1);
    if (!record || isBetter(trial.value, record.value, search)) records.push(trial);
  }
  const last = Math.max(search.trials.length, 2);
  const ending = records.slice(-1).map(({ value }) => ({ trial: last, value }));
  // The winner stands a little apart, after the last trial.
  const finals = final === undefined ? [] : [{ trial: last + (last - 1) / 16, value: final }];
  const drawn = thinToExtremes(trials, MOST_TRIALS, ({ value }) => value);
  const x = {
    domain: [1, finals[0]?.trial ?? last],
    inset: 6,
    label: 'trial',
    ticks: Math.min(6, last - 1),
    tickFormat: formatTick,
  };
  const y = valueScale(
    [...trials, ...finals].map(({ value }) => ({ value, device: 0 })),
    quantity,
  );
  const place = { x: 'trial', y: 'value' };
  return drawPanel(
    search.title,
    size,
    {
      ...frame(1, x, y),
      marks: [
        Plot.frame({ anchor: 'bottom', strokeOpacity: 0.4 }),
        Plot.dot(drawn, { ...place, className: classAt(0), r: 2, fill: colorAt(0), fillOpacity: 0.55 }),
        Plot.line([...records, ...ending], {
          ...place,
          curve: 'step-after',
          stroke: colorAt(1),
          strokeWidth: 2,
          className: classAt(1),
        }),
        Plot.dot(records.slice(-1), {
          ...place,
          symbol: 'square',
          r: 3.5,
          fill: colorAt(1),
          className: classAt(1),
        }),
        Plot.dot(finals, { ...place, symbol: 'triangle', r: 4.5, fill: colorAt(2), className: classAt(2) }),
      ],
    },
    stopsOf(search, drawn, records, finals),
  );
}

/** The best figure so far against the number of trials, a panel for each search. */
export function searchChart(searches: TitledSearch[]): Drawing | undefined {
  const withFigures = searches.filter((search) => trialsOf(search).length > 0);
  if (withFigures.length === 0) return undefined;
  const winner = withFigures.some(({ final }) => final !== undefined)
    ? [keyAt(2, 'the winner, measured again')]
    : [];
  return {
    title: 'progress of the search',
    legend: [keyAt(0, 'a trial'), keyAt(1, 'the best so far'), ...winner],
    ...drawPanels(
      withFigures.map((search) => ({ ...search, title: search.title.replace(/^on /, '') })),
      searchPanel,
    ),
  };
}
