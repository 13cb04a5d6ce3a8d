import type { CaseResult } from '../../results/format.js';
import { type Entry, measuredIn } from '../benchmarks.js';
import { groupDoubts, groupFailures, isFailure } from '../doubts.js';
import { groupBy } from '../group.js';
import { formatParameters, listCases } from '../parameters.js';
import { linesOf } from '../text.js';
import { counted } from '../units.js';
import type { Problem } from './model.js';

/** A wrong kernel fails each case of a sweep with other values. The table has the gist of the rest. */
export const MOST_MESSAGES = 12;

/** A benchmark's failures and skips, each message once and whole; then its warnings, each code once. */
export function problemsOf(entries: Entry[], severalDevices: boolean): Problem[] {
  const devices = new Map(entries.map(({ result, column }) => [result, column.name]));
  const on = (result: CaseResult): string => (severalDevices ? `on ${devices.get(result)}` : '');
  const byDevice = (cases: CaseResult[], describe: (cases: CaseResult[]) => string): string =>
    groupBy(cases, on)
      .map((group) => `${describe(group)} ${on(group[0])}`.trim())
      .join('; ');

  const groups = groupFailures(entries.map(({ result }) => result));
  const failures = groups.slice(0, MOST_MESSAGES).map(
    (group): Problem => ({
      kind: isFailure(group[0]) ? 'failed' : 'skipped',
      code: group[0].status,
      scope: byDevice(group, listCases),
      message: linesOf(group[0].message).join('\n'),
    }),
  );
  const others = groupBy(groups.slice(MOST_MESSAGES).flat(), ({ status }) => status).map(
    (group): Problem => ({
      kind: isFailure(group[0]) ? 'failed' : 'skipped',
      code: group[0].status,
      scope: counted(group.length, 'more case'),
      message: 'See the table of cases.',
    }),
  );
  const warnings = groupDoubts(measuredIn(entries)).map(
    ({ code, message, remedy, cases, varies }): Problem => {
      const example = `${formatParameters(cases[0].parameters)} ${on(cases[0])}`.trim();
      return {
        kind: 'warning',
        code,
        scope: byDevice(cases, ({ length }) => counted(length, 'case')),
        message: varies ? `${message} (${example})` : message,
        remedy,
      };
    },
  );
  return [...failures, ...others, ...warnings];
}
