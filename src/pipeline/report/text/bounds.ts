import type { Search } from '../../../core/stored/results.js';
import { formatTime } from './units.js';

/** `error < 0.0001 and time <= 2.000 ms` */
export function describeBounds({ bounds = [] }: Pick<Search, 'bounds'>): string {
  return bounds
    .map(
      ({ metric, operator, limit }) =>
        `${metric} ${operator} ${metric === 'time' ? formatTime(limit) : limit}`,
    )
    .join(' and ');
}
