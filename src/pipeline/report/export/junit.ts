import { describeParameters } from '../../../core/stored/identity.js';
import type { CaseResult } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { timeOf } from '../../results/rounds.js';
import type { Entry } from '../lineup/benchmarks.js';
import { doubtsOf } from '../lineup/doubts.js';
import { figureOf, formatValue, metricsOf, TIME } from '../lineup/figure.js';
import { describeGain } from '../lineup/gain.js';
import type { Lineup } from '../lineup/lineup.js';
import { fill } from '../templates.js';
import { linesOf } from '../text/text.js';
import { entriesOf } from './names.js';

/** A wrong result is a failed test; a case that could not run is an error. */
const ELEMENTS: Record<CaseResult['status'], string | undefined> = {
  ok: undefined,
  invalid: 'failure',
  skipped: 'skipped',
  error: 'error',
  crashed: 'error',
  timeout: 'error',
};

function counts(entries: Entry[]): object {
  const count = (element: string): number =>
    entries.filter(({ result }) => ELEMENTS[result.status] === element).length;
  return {
    tests: entries.length,
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
  };
}

function testCase({ result, column }: Entry): object {
  const names = {
    classname: `${result.suite} on ${column.name}`,
    name: `${result.benchmark} ${describeParameters(result.parameters)}`.trimEnd(),
  };
  if (result.status !== 'ok') {
    const lines = linesOf(result.message);
    return {
      ...names,
      element: ELEMENTS[result.status],
      status: result.status,
      gist: lines[0],
      text: lines.join('\n'),
    };
  }
  const figures = [TIME, ...metricsOf([result])].map(
    (quantity) => `${quantity.name}: ${formatValue(figureOf(result, quantity)?.value ?? 0, quantity)}`,
  );
  const gain = describeGain(result, column);
  if (gain) figures.push(`speed-up: ${gain}`);
  const doubts = doubtsOf(result).map(({ code, message }) => `${code}: ${message}`);
  return { ...names, seconds: (timeOf(result) / 1e9).toFixed(9), text: [...figures, ...doubts].join('\n') };
}

/** A test suite for each suite on each device. */
export function exportJunit(lineup: Lineup): string {
  const entries = entriesOf(lineup);
  const suites = groupBy(entries, ({ result, column }) => `${result.suite}\0${column.name}`).map((group) => ({
    name: `${group[0].result.suite} on ${group[0].column.name}`,
    ...counts(group),
    cases: group.map(testCase),
  }));
  return fill('junit.xml', { ...counts(entries), suites });
}
