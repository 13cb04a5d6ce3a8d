import type { CaseResult, Device, Results, Search } from '../../stored/results.js';
import { incompleteness, tally } from '../lineup/doubts.js';
import { benchmarkKey, benchmarkTitle, type Group, groupBy, isMeasured } from '../lineup/group.js';
import { caseTable } from './cases.js';
import { joinParagraphs, type Paint, painter } from './grid.js';
import { peakLines } from './peaks.js';
import { doubtLines, failureLines } from './problems.js';

function benchmarkLines(cases: Group<CaseResult>, searches: Search[], paint: Paint): string[] {
  const measured = cases.filter(isMeasured);
  const methods = new Set(measured.map(({ statistic, timer }) => `${statistic} ${timer} time`));
  return [
    `${paint(benchmarkTitle(cases[0]), 'bold')}  ${paint([...methods].join(', '), 'dim')}`.trimEnd(),
    ...caseTable(measured, searches, paint),
    ...failureLines(cases, paint),
  ];
}

function deviceLine({ name, platform, driver }: Device, paint: Paint): string {
  return `${paint(name, 'bold')}  ${paint(`${platform}, driver ${driver}`, 'dim')}`;
}

/** The tables of a run, device by device, and then one line for each benchmark's best figure. */
export function renderTerminal(results: Results, options: { color?: boolean } = {}): string {
  const paint = painter(options.color ?? false);
  const { searches = [] } = results;
  const devices = results.devices
    .map((device) => ({ device, cases: results.cases.filter((result) => result.device === device.id) }))
    .filter(({ cases }) => cases.length > 0);
  const paragraphs = [
    ...devices.flatMap(({ device, cases }) => [
      [deviceLine(device, paint)],
      ...groupBy(cases, benchmarkKey).map((group) => benchmarkLines(group, searches, paint)),
    ]),
    doubtLines(results.cases.filter(isMeasured), paint),
    [paint(incompleteness(results) ?? '', 'yellow')],
    devices.length === 0 ? ['No cases.'] : [],
    ...devices.map(({ device, cases }) => [
      `${paint(`Best on ${device.name}`, 'bold')}  ${paint(tally(cases), 'dim')}`,
      ...peakLines(cases, searches, paint),
    ]),
  ];
  return joinParagraphs(paragraphs);
}
