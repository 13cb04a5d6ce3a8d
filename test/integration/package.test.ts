// Installs the package as users do, outside the checkout. It needs the npm registry.

import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Results } from '../../src/core/stored/results.js';
import { DEVICE, ROOT } from '../support/bench.js';

const folder = mkdtempSync(join(tmpdir(), 'bench-package-'));
const repository = join(folder, 'repository');
const gitUrl = `git+${pathToFileURL(repository)}`;
let packed: { filename: string; files: { path: string }[] };

/** Without what `npm run` adds to the PATH, which would lend an install the checkout's compiler. */
const env = { ...process.env, PATH: process.env.PATH?.replace(/[^:]*node_modules[^:]*:/g, '') };

function run(cwd: string, command: string, ...args: string[]) {
  try {
    return execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    throw new Error(`${(error as Error).message}\n${(error as { stdout?: string }).stdout}`);
  }
}

function runsBandwidth(cwd: string, bench: string) {
  const shrunk = [
    '--filter',
    'triad',
    '--set',
    'size=1Mi',
    '--set',
    'width=4',
    '--set',
    'group=256',
    '--rounds',
    '1',
  ];
  const results: Results = JSON.parse(
    run(cwd, bench, 'run', 'bandwidth', ...shrunk, '--json', '-o', 'out', ...DEVICE),
  );
  expect(results.cases).toMatchObject([{ benchmark: 'triad', status: 'ok', validated: true }]);
  expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain('triad');
}

beforeAll(() => {
  const files = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, file), join(repository, file));
  run(repository, 'git', 'init');
  run(repository, 'git', 'add', '.');
  run(
    repository,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    'commit',
    '-m',
    'Copy',
  );
  mkdirSync(join(repository, 'dist'));
  writeFileSync(join(repository, 'dist/stale.js'), '');
  [packed] = JSON.parse(run(repository, 'npm', 'pack', '--json', '--pack-destination', folder));
});

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('the tarball holds the built code, manual, suites, kernels, schemas and templates, and nothing else', () => {
  const paths = packed.files.map(({ path }) => path);
  const tops = new Set(
    paths.map((path) => path.split('/')[0]).filter((top) => !/^(README|LICENSE)/.test(top ?? '')),
  );
  expect([...tops].sort()).toEqual([
    'CHANGELOG.md',
    'CONTRIBUTING.md',
    'dist',
    'docs',
    'kernels',
    'native',
    'package.json',
    'reports',
    'schemas',
    'suites',
  ]);
  expect(paths.filter((path) => /^reports\/examples|stale/.test(path))).toEqual([]);
});

test.each(['tarball', 'git'])(
  'installed from %s, the command runs, and so does a strict TypeScript program',
  (from) => {
    const project = join(folder, from);
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
    run(project, 'npm', 'install', from === 'git' ? gitUrl : join(folder, packed.filename));
    runsBandwidth(project, join(project, 'node_modules/.bin/bench'));

    // The program is the one that the manual shows.
    const [, program = ''] =
      /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/library.md'), 'utf8')) ?? [];
    writeFileSync(join(project, 'main.ts'), program);
    const strict = [
      '--strict',
      '--exactOptionalPropertyTypes',
      '--noUncheckedIndexedAccess',
      '--skipLibCheck',
      'false',
    ];
    run(
      project,
      join(ROOT, 'node_modules/.bin/tsc'),
      ...strict,
      '--module',
      'nodenext',
      '--target',
      'es2022',
      'main.ts',
    );
    expect(run(project, process.execPath, 'main.js')).toMatch(/^triad \d+\.\d GB\/s$/m);
  },
);

test('installed globally from git, the command runs', () => {
  const prefix = join(folder, 'global');
  run(folder, 'npm', 'install', '--global', '--install-links', '--prefix', prefix, gitUrl);
  runsBandwidth(prefix, join(prefix, 'bin/bench'));
});
