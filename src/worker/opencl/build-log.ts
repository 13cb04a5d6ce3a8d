const DIRECTIVE = /^#line (\d+) (".*")$/;

/** NVIDIA's compiler ignores `#line` and calls the whole source `<kernel>`. This applies the directives for it. */
export function placeLog(log: string, source: string): string {
  const lines = source.split('\n');
  return log.replace(/<kernel>:(\d+)/g, (place, line: string) => {
    const at = lines.slice(0, Number(line) - 1).findLastIndex((text) => DIRECTIVE.test(text));
    const [, first, file] = DIRECTIVE.exec(lines[at] ?? '') ?? [];
    return file
      ? `${file.slice(1, -1).replace(/\\(.)/g, '$1')}:${Number(first) + Number(line) - at - 2}`
      : place;
  });
}
