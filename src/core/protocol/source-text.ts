// A user's source file, for the excerpts beside what a tool says of its lines.

import { readFileSync, statSync } from 'node:fs';

/** Empty where there is no such file. */
export function textOf(file: string): string {
  return statSync(file, { throwIfNoEntry: false })?.isFile()
    ? new TextDecoder().decode(readFileSync(file))
    : '';
}

export function linesOf(file: string): string[] {
  return textOf(file).split(/\r\n?|\n/);
}
