import type { CaseResult } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { isMinor } from '../../results/warnings.js';
import { type Entry, measuredIn } from '../lineup/benchmarks.js';
import { groupDoubts, groupFailures, hasWideMargin, isFailure, NOISY } from '../lineup/doubts.js';
import { formatParameters, listCases } from '../text/parameters.js';
import { linesOf, listed } from '../text/text.js';
import { counted } from '../text/units.js';
import type { Problem } from './model.js';
import { isGrave } from './reasons.js';

/**
 * A wrong kernel gives a different message for each case of a sweep. Those past this limit appear only in the
 * table, shortened.
 */
export const MOST_MESSAGES = 12;

/** As many devices or runs as fit on a line. */
const MOST_NAMED = 4;

/** A benchmark's failures and skips, each message once and in full; then its warnings, each code once. */
export function problemsOf(entries: Entry[], deviceCount: number): Problem[] {
  const devices = new Map(entries.map(({ result, column }) => [result, column.name]));
  const nameOf = (result: CaseResult): string | undefined => devices.get(result);
  const noisy = new Set(entries.filter(({ column }) => column.noise).map(({ result }) => result));
  const on = (results: CaseResult[], each = ''): string => {
    if (deviceCount === 1) return '';
    if (results.length === deviceCount) return 'on each device';
    return `on ${results.length > 1 ? each : ''}${listed(
      results.map((result) => nameOf(result) ?? ''),
      MOST_NAMED,
    )}`;
  };
  const byDevice = (cases: CaseResult[], describe: (cases: CaseResult[]) => string, each = ''): string =>
    groupBy(groupBy(cases, nameOf), describe)
      .map((alike) =>
        `${describe(alike[0])} ${on(
          alike.map(([first]) => first),
          alike[0].length > 1 ? each : '',
        )}`.trim(),
      )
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
      const example = `${formatParameters(cases[0].parameters)} ${on([cases[0]])}`.trim();
      return {
        kind: 'warning',
        code,
        scope: byDevice(cases, ({ length }) => counted(length, 'case'), 'each of '),
        message: varies ? `${message} (${example})` : message,
        remedy,
        told: code === NOISY && cases.every((result) => noisy.has(result) && hasWideMargin(result)),
        grave: isGrave({ code }),
        minor: isMinor({ code }),
      };
    },
  );
  return [...failures, ...others, ...warnings];
}
