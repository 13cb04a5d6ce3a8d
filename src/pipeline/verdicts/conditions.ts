import type { ResolvedSizes } from '../../core/stored/measurement.js';
import type { MeasuredCase } from '../../core/stored/results.js';
import { meetSameChecks } from './problem.js';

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

function sameDeclaredWork(a: MeasuredCase, b: MeasuredCase): boolean {
  return Object.keys(a.work ?? {}).length > 0 && b.work !== undefined && !declaredWorkDiffers(a, b);
}

/** All that says how large the problem is, which the size of the work-groups does not. */
function extentOf(sizes: ResolvedSizes): string {
  return JSON.stringify([bufferBytes(sizes), sizes.launches.map(({ global }) => global), sizes.steps]);
}

/** Whether the two may solve problems of different sizes, so that their times say nothing of the code. */
export function problemsDiffer(a: MeasuredCase, b: MeasuredCase): boolean {
  if (meetSameChecks(a, b) && !declaredWorkDiffers(a, b)) return false;
  return !sameDeclaredWork(a, b) && !!a.sizes && !!b.sizes && extentOf(a.sizes) !== extentOf(b.sizes);
}

/** Why the two times cannot be compared; nothing if they can. */
export function obstacleBetween(base: MeasuredCase, next: MeasuredCase): string | undefined {
  const sizes = problemsDiffer(base, next) ? sizeDifferences(base, next) : [];
  const undeclared = [base, next].some(({ work = {} }) => Object.keys(work).length === 0);
  const cure =
    sizes.length > 0 && undeclared ? ['if the work is the same, declare it on both sides, as `items`'] : [];
  return [...methodDifferences(base, next), ...sizes, ...cure].join('; ') || undefined;
}
