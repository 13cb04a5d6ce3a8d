import type { FactDisplay } from '../../../core/stored/facts.js';
import { formatCount, formatNumber, formatSize, formatTime } from './units.js';

const BY_UNIT: Record<string, (value: number) => string> = {
  ns: formatTime,
  B: formatSize,
  // Rounded down, so that only the whole is shown as 100%.
  share: (value) => (value > 0 && value < 0.001 ? '< 0.1%' : `${Math.floor(value * 1000) / 10}%`),
};

/** The value of a fact about a case: a number, a word, a list, or values by name. */
export function formatFact(value: unknown, display: FactDisplay): string {
  const { unit = '', decimals, usual } = display;
  if (value === usual) return '';
  if (typeof value === 'number') {
    if (decimals !== undefined) return value.toFixed(decimals);
    const number = Number.isInteger(value) ? formatCount(value) : formatNumber(value);
    return BY_UNIT[unit]?.(value) ?? `${number} ${unit}`.trimEnd();
  }
  if (Array.isArray(value)) return value.map((each) => formatFact(each, display)).join(', ');
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  return Object.entries(value)
    .filter(([, each]) => each !== usual)
    .map(([name, each]) => `${name} ${formatFact(each, display)}`)
    .join(', ');
}
