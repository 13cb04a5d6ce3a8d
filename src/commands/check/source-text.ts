// As much of OpenCL C as the experiments' edits need to recognize.

import type { Place } from './oclgrind-log.js';

/** The pattern of a pair of round or square brackets with all that they hold, up to five deep. */
export const BRACKETS: string = [1, 2, 3, 4].reduce(
  (inner) => `[[(](?:[^[\\]()]|${inner})*[\\])]`,
  '[[(][^[\\]()]*[\\])]',
);

/** With blanks for its comments and strings, so that all else keeps its offset. */
export function codeOf(text: string): string {
  return text.replace(/\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"/g, (part) => ' '.repeat(part.length));
}

/** Where a place is in a text, by its `#line` directives. Until the first of them, the text is that of `file`. */
export function offsetOf(place: Place, text: string, file?: string): number | undefined {
  let [line, offset] = [1, 0];
  for (const row of text.split('\n')) {
    const directive = /^#line (\d+) (".*")$/.exec(row);
    if (directive) [line, file] = [Number(directive[1]), JSON.parse(directive[2] as string)];
    else if (line++ === place.line && file === place.file) return offset + place.column - 1;
    offset += row.length + 1;
  }
  return undefined;
}

/** Where the body of a kernel begins. If a macro makes its name, that is wherever the body of any kernel in a macro does. */
export function bodiesOf(kernel: string, source: string): number[] {
  const code = codeOf(source);
  const ends = (head: string, text: string, offset = 0): number[] =>
    Array.from(
      text.matchAll(new RegExp(`${head}\\s*${BRACKETS}[\\s\\\\]*\\{`, 'g')),
      (match) => offset + match.index + match[0].length,
    );
  // Its head may be a macro that is given the name, as in `KERNEL(blur) {`.
  const named = ends(`(?:\\b${kernel}|\\n[A-Z]\\w*(?=\\(\\s*${kernel}\\b))`, code);
  if (named.length > 0) return named;
  return [...code.matchAll(/#\s*define(?:\\\r?\n|.)*/g)].flatMap((macro) =>
    ends('\\b(?:__)?kernel\\b[^;{}]*?', macro[0], macro.index),
  );
}
