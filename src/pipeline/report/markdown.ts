import { standaloneSvg } from './charts/standalone.js';
import { fill } from './templates.js';
import type { Chart, ReportView } from './view/model.js';
import { withBenchmarks } from './view/report.js';
import { abridge } from './view/table.js';

/** Rows in all tables together. GitHub refuses a comment of more than 65,536 characters. */
const MOST_ROWS = 400;

/** Fewer rows than this are not worth a table's heading. */
const FEWEST_ROWS = 4;

/** A report, and the files that it refers to by their paths relative to it. */
export interface Rendered {
  text: string;
  files: Record<string, string>;
}

/** Without a `chartPrefix` there is nowhere to put charts, and the report has none. */
export function renderMarkdown(view: ReportView, chartPrefix?: string, template?: string): Rendered {
  const files: Record<string, string> = {};
  const filed = (chart: Chart): Chart => {
    if (chartPrefix === undefined) return chart;
    const path = `${chartPrefix}${chart.id}.svg`;
    files[path] = standaloneSvg(chart);
    const url = path.split('/').map(encodeURIComponent).join('/');
    return { ...chart, file: url.replaceAll('(', '%28').replaceAll(')', '%29') };
  };
  const total = view.benchmarks.reduce((sum, { table }) => sum + table.rows.length, 0);
  const most =
    total <= MOST_ROWS ? total : Math.max(FEWEST_ROWS, Math.floor(MOST_ROWS / view.benchmarks.length));
  const benchmarks = view.benchmarks.map((benchmark) => ({
    ...benchmark,
    charts: benchmark.charts.map(filed),
    table: template === undefined ? abridge(benchmark.table, most, benchmark.extent) : benchmark.table,
  }));
  const roofline = view.roofline && filed(view.roofline);
  const groups = withBenchmarks(view.groups, benchmarks);
  return { text: fill('report.md', { ...view, benchmarks, groups, roofline }, template), files };
}
