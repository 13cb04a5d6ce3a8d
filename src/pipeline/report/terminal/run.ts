import type { Device, Results } from '../../../core/stored/results.js';
import type { Benchmark } from '../lineup/benchmarks.js';
import type { Column } from '../lineup/columns.js';
import { tally } from '../lineup/doubts.js';
import { benchmarkTitle, isMeasured } from '../lineup/group.js';
import { lineUp } from '../lineup/lineup.js';
import { describeDevice } from '../text/device.js';
import { methodOf } from '../view/cases.js';
import { overviewOf } from '../view/overview.js';
import { remarksOf } from '../view/remarks.js';
import { caseLines } from './cases.js';
import { joinParagraphs, type Paint, painter } from './grid.js';
import { peakLines } from './peaks.js';
import { doubtLines, failureLines, remarkLines } from './problems.js';

function benchmarkLines(benchmark: Benchmark, column: Column, paint: Paint): string[] {
  return [
    `${paint(benchmarkTitle(benchmark), 'bold')}  ${paint(methodOf(benchmark), 'dim')}`.trimEnd(),
    ...caseLines(benchmark, column, paint),
    ...remarkLines(remarksOf(benchmark), paint),
    ...failureLines(
      benchmark.entries.map(({ result }) => result),
      paint,
    ),
  ];
}

export function deviceLine({ name, platform, driver, host }: Device, paint: Paint): string {
  return `${paint(describeDevice({ name, host }), 'bold')}  ${paint(`${platform}, driver ${driver}`, 'dim')}`;
}

/** The tables of a run, device by device, and then one line for each benchmark's best figure. */
export function renderTerminal(results: Results, options: { color?: boolean } = {}): string {
  const paint = painter(options.color ?? false);
  const devices = results.devices.flatMap((device) => {
    const lineup = lineUp([{ ...results, devices: [device] }], {});
    return lineup.columns.map((column) => ({ lineup, column, cases: [...column.cases.values()] }));
  });
  const noisy = devices.filter(({ column }) => column.noise);
  const notices = overviewOf(lineUp([results], {})).notices;
  return joinParagraphs([
    ...devices.flatMap(({ lineup, column }) => [
      [deviceLine(column.device, paint)],
      ...lineup.benchmarks.map((benchmark) => benchmarkLines(benchmark, column, paint)),
    ]),
    doubtLines(
      results.cases.filter(isMeasured),
      new Set(noisy.flatMap(({ cases }) => cases.filter(isMeasured))),
      paint,
    ),
    notices.map((notice) => paint(notice, 'yellow')),
    devices.length === 0 ? ['No cases.'] : [],
    ...devices.map(({ lineup, column, cases }) => [
      `${paint(`Best on ${describeDevice(column.device)}`, 'bold')}  ${paint(tally(cases), 'dim')}`,
      ...peakLines(overviewOf(lineup).groups, paint),
    ]),
  ]);
}
