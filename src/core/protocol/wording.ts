/** "`a`, `b` and `c`" */
export function listNames(names: Iterable<string>): string {
  const quoted = [...names].map((name) => `\`${name}\``);
  return [quoted.slice(0, -1).join(', '), quoted.at(-1)].filter(Boolean).join(' and ');
}

/** A check's text on one line, in backticks. */
export function quoteCheck(text: string): string {
  return `\`${text.trim().replace(/\s+/g, ' ')}\``;
}
