// The text of a user's source file.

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

/** Strings are emptied too. */
export function withoutComments(source: string): string {
  return source.replace(/"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[\s\S]*?\*\//g, (found) =>
    found[0] === '"' ? '""' : ' ',
  );
}
