import * as Plot from '@observablehq/plot';
import { isBetter, quantityOf, TIME } from '../lineup/figure.js';
import { thin } from '../lineup/group.js';
import type { TitledSearch } from '../view/searches.js';
import { colorAt, keyAt } from './palette.js';
import { type Drawing, drawPanel, frame, panelSize, type Size } from './panel.js';
import { formatTick, valueScale } from './scales.js';

/** More dots than this overlap too much to read. The line of the best so far is never thinned. */
const MOST_TRIALS = 500;

interface Trial {
  trial: number;
  value: number;
}

function trialsOf({ trials }: TitledSearch): Trial[] {
  return trials.flatMap(({ value }, index) => (value === undefined ? [] : { trial: index + 1, value }));
}

function searchPanel(search: TitledSearch, size: Size): string {
  const quantity = search.objective === 'time' ? TIME : quantityOf(search.objective, search);
  const trials = trialsOf(search);
  const records: Trial[] = [];
  for (const trial of trials) {
    const record = records.at(-1);
    if (!record || isBetter(trial.value, record.value, search)) records.push(trial);
  }
  const last = Math.max(search.trials.length, 2);
  const ending = records.slice(-1).map(({ value }) => ({ trial: last, value }));
  const x = {
    domain: [1, last],
    inset: 6,
    label: 'trial',
    ticks: Math.min(6, last - 1),
    tickFormat: formatTick,
  };
  const y = valueScale(
    trials.map(({ value }) => ({ value, device: 0 })),
    quantity,
  );
  const place = { x: 'trial', y: 'value' };
  return drawPanel(search.title.replace(/^on /, ''), size, {
    ...frame(1, x, y),
    marks: [
      Plot.frame({ anchor: 'bottom', strokeOpacity: 0.4 }),
      Plot.dot(thin(trials, MOST_TRIALS), { ...place, r: 2, fill: colorAt(0), fillOpacity: 0.55 }),
      Plot.line([...records, ...ending], {
        ...place,
        curve: 'step-after',
        stroke: colorAt(1),
        strokeWidth: 2,
      }),
      Plot.dot(records.slice(-1), { ...place, symbol: 'square', r: 3.5, fill: colorAt(1) }),
    ],
  });
}

/** The best figure so far against the number of trials, a panel for each search. */
export function searchChart(searches: TitledSearch[]): Drawing | undefined {
  const fruitful = searches.filter((search) => trialsOf(search).length > 0);
  if (fruitful.length === 0) return undefined;
  const size = panelSize(fruitful.length);
  return {
    title: 'progress of the search',
    legend: [keyAt(0, 'a trial'), keyAt(1, 'the best so far')],
    panels: fruitful.map((search) => searchPanel(search, size)),
    ...size,
  };
}
