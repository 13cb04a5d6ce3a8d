import { oneLine } from './text.js';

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

/** A code block, fenced by more backticks than the text holds in a row. */
export function fence(text: unknown): string {
  const runs = String(text).match(/`+/g) ?? [];
  const ticks = '`'.repeat(runs.reduce((most, { length }) => Math.max(most, length + 1), 3));
  return `${ticks}\n${text}\n${ticks}`;
}
