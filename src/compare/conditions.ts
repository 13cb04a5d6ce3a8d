import type { ResolvedSizes } from '../stored/measurement.js';
import type { MeasuredCase } from '../stored/results.js';

function inOrder(record: Record<string, number>): string {
  return JSON.stringify(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Describes the buffers by size alone, so that renaming one does not count as a change. */
function bufferBytes({ buffers }: ResolvedSizes): string {
  const sizes = Object.values(buffers).sort((a, b) => a - b);
  return `${sizes.join(' + ') || 0} bytes`;
}

function launchSizes({ launches }: ResolvedSizes): string {
  const sizes = launches.map(({ global, local }) => global.join('×') + (local ? `/${local.join('×')}` : ''));
  return sizes.join(', ') || 'none';
}

function difference<T>(what: string, before: T, after: T): string[] {
  return before === after ? [] : [`${what} (${before} → ${after})`];
}

/** How the two were timed differently. */
export function methodDifferences(base: MeasuredCase, next: MeasuredCase): string[] {
  return [
    ...difference('the timer differs', base.timer, next.timer),
    ...difference('the statistic differs', base.statistic, next.statistic),
    ...difference('the batch differs', base.batch, next.batch),
    ...difference('the cache state differs', base.cache ?? 'warm', next.cache ?? 'warm'),
  ];
}

/** How the resolved sizes differ, where both results record them. */
export function sizeDifferences({ sizes: base }: MeasuredCase, { sizes: next }: MeasuredCase): string[] {
  if (!base || !next) return [];
  return [
    ...difference('the buffer sizes differ', bufferBytes(base), bufferBytes(next)),
    ...difference('the launch sizes differ', launchSizes(base), launchSizes(next)),
    ...difference('the number of steps differs', base.steps, next.steps),
  ];
}

export function declaredWorkDiffers(a: MeasuredCase, b: MeasuredCase): boolean {
  return a.work !== undefined && b.work !== undefined && inOrder(a.work) !== inOrder(b.work);
}

export function buffersDiffer({ sizes: a }: MeasuredCase, { sizes: b }: MeasuredCase): boolean {
  return a !== undefined && b !== undefined && bufferBytes(a) !== bufferBytes(b);
}
