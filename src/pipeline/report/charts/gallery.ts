import type { Benchmark } from '../lineup/benchmarks.js';
import type { Column } from '../lineup/columns.js';
import type { History } from '../lineup/history.js';
import { sizesDiffer } from '../lineup/sizes.js';
import type { Chart } from '../view/model.js';
import type { TitledSearch } from '../view/searches.js';
import { axesOf } from './axes.js';
import { chooseCharts } from './choose.js';
import { barChart } from './kinds/bars.js';
import { heatChart } from './kinds/heat.js';
import { historyChart } from './kinds/history.js';
import { lineChart } from './kinds/lines.js';
import { rooflineChart } from './kinds/roofline.js';
import { searchChart } from './kinds/search.js';
import { stepChart } from './kinds/steps.js';
import type { Drawing } from './panel.js';
import { subjectOf } from './points.js';

/** Characters of SVG in one report. This much takes a few seconds to draw, and a browser still scrolls it. */
const BUDGET = 5_000_000;

/** Each table row reduces that budget, down to a minimum, so that a report of 40,000 rows stays under 15 MB. */
const COST_OF_ROW = 100;
const LEAST_BUDGET = 1_200_000;

function parameterCharts({ entries, headline }: Benchmark, columns: Column[], overTime: boolean): Drawing[] {
  const subject = subjectOf(entries, headline, columns);
  if (subject.points.length < 2) return [];
  const axes = axesOf(subject.points.map(({ result }) => result));
  // Bars of times for different work would invite a comparison that means nothing.
  if (axes.length === 0 && headline.better === 'lower' && sizesDiffer(entries)) return [];
  // A bar for each run of the only device would repeat its history.
  if (axes.length === 0 && overTime && new Set(entries.map(({ result }) => result.device)).size === 1)
    return [];
  return chooseCharts(axes).map((choice, index) => {
    if (choice.kind === 'lines') return lineChart(subject, axes, choice.x);
    if (choice.kind === 'heat') return heatChart(subject, axes, choice.x, choice.y, index > 0);
    return barChart(subject, axes, choice.rows);
  });
}

/** Draws the charts of one report, until they have used up its budget. */
export class Gallery {
  /** How many benchmarks got no charts because the budget was used up. */
  skipped = 0;
  /** Whether the columns are more than runs of one device. */
  readonly severalDevices: boolean;
  #left: number;

  constructor(
    private readonly columns: Column[],
    rows: number,
  ) {
    this.severalDevices = new Set(columns.map(({ device }) => device.id)).size > 1;
    this.#left = Math.max(LEAST_BUDGET, BUDGET - COST_OF_ROW * rows);
  }

  roofline(benchmarks: Benchmark[]): Chart | undefined {
    const drawing = rooflineChart(benchmarks, this.columns);
    return drawing && this.#add(drawing, 'roofline');
  }

  chartsOf(benchmark: Benchmark, searches: TitledSearch[], histories: History[]): Chart[] {
    if (this.#left <= 0) {
      this.skipped++;
      return [];
    }
    return [
      ...histories.map((history) => historyChart(history, this.severalDevices)),
      searchChart(searches.filter(({ oneCase }) => !oneCase)),
      ...parameterCharts(benchmark, this.columns, histories.length > 0),
      stepChart(benchmark, this.columns),
    ]
      .filter((drawing) => drawing !== undefined)
      .map((drawing, index) => this.#add(drawing, benchmark.anchor + (index > 0 ? `-${index + 1}` : '')));
  }

  #add(drawing: Drawing, id: string): Chart {
    this.#left -= [...drawing.panels, ...(drawing.narrow ?? [])].reduce((sum, { length }) => sum + length, 0);
    return { ...drawing, id };
  }
}
