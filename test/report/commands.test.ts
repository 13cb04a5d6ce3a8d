import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { register as registerCompare } from '../../src/cli/commands/compare.js';
import { register as registerReport } from '../../src/cli/commands/report.js';
import type { CaseResult } from '../../src/core/stored/results.js';
import { fill } from '../../src/pipeline/report/templates.js';
import { writing } from '../../src/pipeline/results/folder.js';
import { WINDOWS } from '../support/bench.js';
import { failed, results, sampled, timed } from './made-up.js';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'commands-'));
});
afterEach(() => rmSync(folder, { recursive: true }));

function stored(name: string, ...cases: CaseResult[]) {
  mkdirSync(join(folder, name));
  writeFileSync(join(folder, name, 'results.json'), JSON.stringify(results(cases)));
  return join(folder, name);
}

async function bench(...words: string[]) {
  const program = new Command().exitOverride();
  registerReport(program);
  registerCompare(program);
  const stdout = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  try {
    await program.parseAsync(words, { from: 'user' });
    return { output: stdout.mock.calls.map(([text]) => text).join(''), status: process.exitCode ?? 0 };
  } finally {
    vi.restoreAllMocks();
    process.exitCode = undefined;
  }
}

test('report sets runs side by side under the names of their folders, or their labels', async () => {
  const runs = [stored('monday', timed({}, 1000)), stored('friday', timed({}, 500))];
  expect((await bench('report', ...runs)).output).toMatch(/friday +500\.0 ns .* 2\.00× faster/);
  const labelled = await bench('report', ...runs, '--label', 'old', '--label', 'new', '--baseline', 'new');
  expect(labelled.output).toMatch(/old +1\.000 µs .* 2\.00× slower/);
  await expect(bench('report', ...runs, '--label', 'old')).rejects.toThrow('once for each');
});

test("the ending of --out tells the format, and Markdown's charts lie beside it", async () => {
  const run = stored('run', timed({ w: 1 }, 1000), timed({ w: 2 }, 900));
  await bench('report', run, '--out', join(folder, 'new', 'a (1).md'));
  expect(readdirSync(join(folder, 'new')).sort()).toEqual(['a (1)-1-suite-kernel.svg', 'a (1).md']);
  expect(readFileSync(join(folder, 'new', 'a (1).md'), 'utf8')).toContain(
    '](a%20%281%29-1-suite-kernel.svg)',
  );
  await expect(bench('report', run, '--out', join(folder, 'x.json'))).rejects.toThrow(
    'does not tell the format',
  );
  await expect(bench('report', run, '--format', 'pdf')).rejects.toThrow('no format `pdf`');
});

test('the template of the manual works', async () => {
  const manual = readFileSync(new URL('../../docs/templates.md', import.meta.url), 'utf8');
  const template = join(folder, 'peaks.md.hbs');
  writeFileSync(template, /```handlebars\n([^`]*)```/.exec(manual)?.[1] ?? '');
  const { output } = await bench('report', stored('run', timed({}, 1000)), '--template', template);
  expect(output).toBe('- suite/kernel: Device a 1.000 µs;\n');
});

// Windows lets only some users make links.
test.skipIf(WINDOWS)('--out never replaces an input, under any name', async () => {
  const run = stored('run', timed({}, 1000));
  const file = join(run, 'results.json');
  const before = readFileSync(file, 'utf8');
  symlinkSync(file, join(folder, 'link.html'));
  await expect(bench('report', run, '--out', join(folder, 'link.html'))).rejects.toThrow('one of the inputs');
  await expect(bench('compare', run, file, '--out', file)).rejects.toThrow('one of the inputs');
  await expect(bench('report', run, '--format', 'csv', '--out', run)).rejects.toThrow('folder');
  expect(readFileSync(file, 'utf8')).toBe(before);
});

test('compare exits 1 only at the gate, and only for a regression', async () => {
  const [base, slower] = [stored('base', timed({}, 1000)), stored('slower', timed({}, 1100))];
  const gate = async (next: string, percent: string) =>
    (await bench('compare', base, next, '--fail-on-regression', percent)).status;
  expect((await bench('compare', base, slower)).status).toBe(0);
  expect([await gate(slower, '5%'), await gate(slower, '12.5%'), await gate(base, '0%')]).toEqual([1, 0, 0]);
  expect(await gate(stored('wrong', failed({}, 'invalid', 'no')), '5%')).toBe(1);
  await expect(gate(slower, '0.05')).rejects.toThrow('such as 5%');
  await expect(gate(stored('other', timed({ n: 1 }, 5)), '5%')).rejects.toThrow('no case in common');
});

test('compare --json prints one document', async () => {
  const { output } = await bench(
    'compare',
    stored('base', timed({ n: 4 }, 1000)),
    stored('new', timed({ n: 4 }, 500)),
    '--json',
  );
  expect(JSON.parse(output).cases).toMatchObject([
    { suite: 'suite', benchmark: 'kernel', parameters: { n: 4 }, verdict: 'faster', ratio: 0.5 },
  ]);
});

test('a template that was saved with a byte order mark gives the same report', async () => {
  writeFileSync(join(folder, 't.md'), '\ufeff# {{title}}');
  const { output } = await bench('report', stored('run', timed({}, 9)), '--template', join(folder, 't.md'));
  expect(output).toBe('# suite');
});

test('a suite, a folder of runs and a run that died are each told apart from results', async () => {
  const run = stored('run', timed({}, 9));
  writeFileSync(join(folder, 's.yaml'), 'benchmarks: {}');
  await expect(bench('report', join(folder, 's.yaml'))).rejects.toThrow('is a suite');
  await expect(bench('report', folder)).rejects.toThrow(`such as ${run}`);
  writeFileSync(join(folder, 'journal.jsonl'), '');
  await expect(bench('report', folder)).rejects.toThrow('--resume');
});

test("a huge ± is cut short in the shipped layouts, and whole in a user's template", async () => {
  const run = stored('run', sampled({}, [[1000], [5000]]));
  for (const format of ['terminal', 'markdown', 'html']) {
    const { output } = await bench('report', run, '--format', format);
    expect([format, /(>|&gt;)999%/.test(output), /\d,\d{3}%/.test(output)]).toEqual([format, true, false]);
  }
  writeFileSync(join(folder, 't.md'), '{{summary.0.cells.0.margin}} {{> table.md benchmarks.[0].table}}');
  const { output } = await bench('report', run, '--template', join(folder, 't.md'));
  expect(output.match(/\d,\d{3}%/g)).toHaveLength(2);
});

test("a template that the installation lacks is named, and not blamed on the run's folder", () => {
  expect(() => writing(folder, () => fill('gone.html', {}))).toThrow(
    /^cannot read the shipped template .*gone\.html\.hbs.*\n.*install opencl-bench again/,
  );
});
