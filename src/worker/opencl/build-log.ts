const DIRECTIVE = /^#line (\d+) (".*")$/;

/** The file and the line that `#line` gives to one of a source's lines. Both count from 1. */
export function placeOfLine(lines: string[], line: number): { file?: string; line: number } {
  const at = lines.slice(0, line - 1).findLastIndex((text) => DIRECTIVE.test(text));
  const [, first, file] = DIRECTIVE.exec(lines[at] ?? '') ?? [];
  return file
    ? { file: file.slice(1, -1).replace(/\\(.)/g, '$1'), line: Number(first) + line - at - 2 }
    : { line };
}

/** The logs of NVIDIA and Oclgrind ignore `#line`, and have one name for the whole source. This applies the directives. */
export function placeLog(log: string, source: string): string {
  const lines = source.split('\n');
  return log.replace(/(?:<kernel>|^input\.cl):(\d+)/gm, (place, own: string) => {
    const { file, line } = placeOfLine(lines, Number(own));
    return file === undefined ? place : `${file}:${line}`;
  });
}
