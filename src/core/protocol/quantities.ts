const NANOSECONDS: Record<string, number> = {
  ns: 1,
  us: 1e3,
  µs: 1e3,
  ms: 1e6,
  s: 1e9,
  m: 6e10,
  min: 6e10,
  h: 3.6e12,
};
const AMOUNT = String.raw`(\d+\.?\d*|\.\d+)\s*`;
const DURATION = new RegExp(`^${AMOUNT}(${Object.keys(NANOSECONDS).join('|')})$`);
const PERCENTAGE = new RegExp(`^${AMOUNT}%$`);

/** `30s`, `500ms`, `2m` or `1h`, in nanoseconds. Nothing for any other text, or for zero. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ''] = DURATION.exec(text.trim()) ?? [];
  return Number(amount) * (NANOSECONDS[unit] ?? 0) || undefined;
}

/** `0.5%` as 0.005. */
export function parsePercentage(text: string): number | undefined {
  const amount = PERCENTAGE.exec(text.trim())?.[1];
  return amount === undefined ? undefined : Number(amount) / 100;
}

/** What to tell someone whose quantity was not understood. */
export function quantityHint(text: string, example: string): string {
  return /\d,\d/.test(text)
    ? 'write a decimal point, not a decimal comma'
    : `write it with its unit, as in \`${example}\``;
}
