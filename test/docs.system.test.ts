// Runs the examples of README.md and docs/. A `yaml` block with a top-level `benchmarks` is a suite. A block
// whose first line is a comment with a file's name, such as `// add.cl`, is saved under that name for the
// suites of its page, beside which `../kernels` holds the shipped kernels.

import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { identityOf } from '../src/pipeline/plan/case.js';
import { makePlan } from '../src/pipeline/plan/plan.js';
import { loadSuites } from '../src/pipeline/suite/load.js';
import { bench, DEVICE, ROOT, scratch } from './support/bench.js';
import { git } from './support/git.js';
import { TWO_SAMPLES } from './support/workers.js';

/** Of an example with more cases, only the first is run. */
const MOST_CASES = 12;

function examplesOf(page: string) {
  // capture/round-trip.system.test.ts follows these steps of the tutorial.
  const fenced = readFileSync(join(ROOT, page), 'utf8')
    .replace(/^## 5\. Tune a program.*?^(?=## Next)/ms, '')
    .matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return Array.from(fenced, ([, language, text], at) => ({
    language,
    text,
    isSuite: language === 'yaml' && /^benchmarks:/m.test(text),
    file: /^(?:#|\/\/) ([\w-]+\.\w+)\n/.exec(text)?.[1] ?? `example-${at}.${language}`,
  }));
}

function folderFor(page: string) {
  const root = scratch(Object.fromEntries(examplesOf(page).map(({ file, text }) => [`page/${file}`, text])));
  symlinkSync(join(ROOT, 'kernels'), join(root, 'kernels'));
  return join(root, 'page');
}

const TUTORIAL = 'docs/tutorial.md';
const suites = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md') && page !== TUTORIAL && existsSync(join(ROOT, page)))
  .flatMap((page) => examplesOf(page).flatMap(({ isSuite, file }) => (isSuite ? [[page, file]] : [])));

test.each(suites)('%s: %s runs', async (page, file) => {
  const cwd = folderFor(page);
  const { count, spaces } = makePlan(loadSuites([join(cwd, file)]));
  const pinned = count > MOST_CASES ? identityOf(spaces[0].cases().next().value).parameters : {};
  const sets = Object.entries(pinned).flatMap(([name, value]) => ['--set', `${name}=${value}`]);
  const args = ['run', file, '--rounds', '1', ...sets, ...DEVICE];
  // The set-up installs NumPy for the system's Python, and another may stand before that on the PATH.
  const { code, stdout, stderr } = readFileSync(join(cwd, file), 'utf8').includes('program:')
    ? await bench([...args, '--allow-programs'], { cwd, env: { PATH: `/usr/bin:${process.env.PATH}` } })
    : await bench(args, { cwd, backend: TWO_SAMPLES });
  expect(code, stdout + stderr).toBe(0);
});

test('the commands of the tutorial do what it says', async () => {
  const cwd = folderFor(TUTORIAL);
  const steps = examplesOf(TUTORIAL).flatMap(({ language, text }) =>
    language === 'sh' ? text.trim().split('\n') : language === 'diff' ? [text] : [],
  );
  const printed: string[] = [];
  for (const step of steps) {
    const [program, ...args] = step.split(' ');
    const [, file, old, edited] = /^--- (.*)\n-(.*)\n\+(.*)/.exec(step) ?? [];
    if (file) writeFileSync(join(cwd, file), readFileSync(join(cwd, file), 'utf8').replace(old, edited));
    if (program === 'git') git(cwd, ...args);
    if (program !== 'bench') continue;
    if (args[0] === 'compare') args.push('--time', '1ms', ...DEVICE);
    const quick = args[0] === 'run' ? ['--rounds', '1', ...DEVICE] : [];
    const { code, stdout, stderr } = await bench([...args, ...quick], { cwd, backend: TWO_SAMPLES });
    expect(code, stdout + stderr).toBe(0);
    printed.push(stdout);
  }
  const [first, checked, plan] = printed;
  expect(printed.at(-1)).toContain('kernel source changed');
  expect(first).toContain('unvalidated');
  expect(checked).not.toContain('unvalidated');
  expect(checked).toContain('B/s');
  expect(plan).toContain('9 cases of 12');
  expect(existsSync(join(cwd, 'sweep/report.html'))).toBe(true);
});
