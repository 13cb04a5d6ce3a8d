import { oneLine, splitCode } from './text.js';

const ENTITIES: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;' };

/** Escapes text so that GitHub's Markdown shows it literally, within a line or a table cell. */
export function escapeMarkdown(value: unknown): string {
  return oneLine(String(value ?? ''))
    .trim()
    .replace(/[\\`*[\]|~$#]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, '\\$&')
    .replace(/[<>&]/g, (character) => ENTITIES[character] ?? character)
    .replace(/^(?:[-+](?![\d.])|=)/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

/** As `escapeMarkdown`, but what stands between backticks stays code. Not for a table cell. */
export function markdownProse(value: unknown): string {
  const plain = (part: string): string => part.replace(/\S.*\S|\S/s, escapeMarkdown);
  return splitCode(oneLine(String(value ?? '')).trim())
    .map((part, index) => (index % 2 === 1 ? `\`${part}\`` : plain(part)))
    .join('');
}

/** A code block, fenced by more backticks than the text holds in a row. */
export function fence(text: unknown): string {
  const runs = String(text).match(/`+/g) ?? [];
  const ticks = '`'.repeat(runs.reduce((most, { length }) => Math.max(most, length + 1), 3));
  return `${ticks}\n${text}\n${ticks}`;
}
