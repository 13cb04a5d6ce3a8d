const DIRECTIVE = /^#line (\d+) (".*")$/;

/** The logs of NVIDIA and Oclgrind ignore `#line`, and have one name for the whole source. This applies the directives. */
export function placeLog(log: string, source: string): string {
  const lines = source.split('\n');
  return log.replace(/(?:<kernel>|^input\.cl):(\d+)/gm, (place, line: string) => {
    const at = lines.slice(0, Number(line) - 1).findLastIndex((text) => DIRECTIVE.test(text));
    const [, first, file] = DIRECTIVE.exec(lines[at] ?? '') ?? [];
    return file
      ? `${file.slice(1, -1).replace(/\\(.)/g, '$1')}:${Number(first) + Number(line) - at - 2}`
      : place;
  });
}
