import { ACTIVITIES, type Spent } from '../../core/protocol/messages.js';

/** The table of `--timings`. `total` is in nanoseconds. */
export function describeTimings(spent: Spent, total: number): string {
  const known = ACTIVITIES.map((activity) => [activity, spent[activity] ?? 0] as const);
  const other = Math.max(0, total - known.reduce((sum, [, time]) => sum + time, 0));
  const rows = [...known, ['other', other] as const, ['total', total] as const].map(
    ([name, time]) =>
      `  ${name.padEnd(8)} ${(time / 1e9).toFixed(2).padStart(8)} s ${((100 * time) / total).toFixed(0).padStart(4)}%`,
  );
  return ['', 'Where the time went:', ...rows].join('\n');
}
