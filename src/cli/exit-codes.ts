import type { Results } from '../core/stored/results.js';

export const EXIT = { success: 0, failed: 1, badInput: 2, noDevice: 3, interrupted: 130 } as const;

export function exitCodeOf({ cases }: Results): number {
  if (cases.some(({ status }) => status !== 'ok' && status !== 'skipped')) return EXIT.failed;
  return cases.length > 0 && cases.every(({ status }) => status === 'skipped') ? EXIT.noDevice : EXIT.success;
}
