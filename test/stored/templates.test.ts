// Each template in v1/templates prints the fields, a line for each, and then a `== name` section for each
// partial. The .txt file beside it has the lines of the fields, as the release filled them.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bench, scratch } from '../support/bench.js';
import { shared } from '../support/running.js';
import { stored, V1 } from './support.js';

const RUNS = ['before.json', 'after.json'];
const LABELS = ['before', 'after', 'search'].flatMap((label) => ['--label', label]);
const COMMANDS = {
  report: ['report', ...RUNS, '../search/results.json', ...LABELS],
  compare: ['compare', ...RUNS],
};

const HTML_TABLE = /<table.*<th[^>]*>notes<.*<td[^>]*>invalid/s;
const HTML_PROBLEMS = /<li.*invalid.*is false at 8 of 8 points.*Remedy: /s;
const MARKDOWN_TABLE = /^\|.* notes \|\n\|[ :|-]+\|\n\| .* \|$/m;
const MARKDOWN_PROBLEMS = /invalid.*```\n.*is false at 8 of 8 points.*Remedy: /s;

/** What each partial must hold. Its looks are free to change. */
const PARTIALS = {
  'report.html': {
    head: /<title>sample.*<style>.*\{.*<\/style>/s,
    style: /^:root \{/m,
    script: /addEventListener/,
    panels: /^<svg.*<\/svg>\s*$/s,
    chart: /arithmetic rate by intensity.*<svg/s,
    table: HTML_TABLE,
    problems: HTML_PROBLEMS,
  },
  'report.md': {
    chart: /!\[arithmetic rate by intensity\]\(report-roofline\.svg\)/,
    table: MARKDOWN_TABLE,
    problems: MARKDOWN_PROBLEMS,
  },
  'compare.html': { head: /<title>\d regressions/, table: HTML_TABLE, problems: HTML_PROBLEMS },
  'compare.md': { table: MARKDOWN_TABLE, problems: MARKDOWN_PROBLEMS },
};

/** Colours and the sizes of charts are free to change too. A device's `ratio` and `standing` were withdrawn. */
function linesOf(text: string) {
  return text
    .replace(/(?<=\.color: )#\w+$/gm, 'a colour')
    .replace(/(?<=\.(width|height): )\d+$/gm, 'a size')
    .split('\n')
    .filter((line) => !/^device\.(ratio|standing): /.test(line));
}

describe.each(Object.entries(PARTIALS))("a user's %s", (name, partials) => {
  const filled = shared(async () => {
    const out = join(scratch(), name);
    const args = [...COMMANDS[name.split('.')[0]], '--template', `${name}.hbs`, '--out', out];
    const { code, stderr } = await bench(args, { cwd: join(V1, 'templates') });
    expect(code, stderr).toBe(0);
    return readFileSync(out, 'utf8').split(/^== /m);
  });

  test('gets every value that it got from the release, in order, whatever has been added between', async () => {
    const lines = linesOf((await filled())[0]);
    let next = 0;
    const lost = linesOf(stored(`templates/${name}.txt`)).filter((line) => {
      const at = lines.indexOf(line, next);
      if (at >= 0) next = at + 1;
      return at < 0;
    });
    expect(lost).toEqual([]);
  });

  test.each(Object.entries(partials))('gets the partial %s', async (partial, pattern) => {
    const section = (await filled()).find((text) => text.startsWith(`${partial}\n`));
    expect(section?.slice(partial.length + 1)).toMatch(pattern);
  });
});
