import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Results } from '../../src/core/stored/results.js';
import { bench, DEVICE, ROOT, scratch } from '../support/bench.js';
import { TWO_SAMPLES } from '../support/workers.js';

export const HERE = join(ROOT, 'test/capture');

/** Compiles a program of this folder into a new one, as `./program`. */
export function compiled(name: string, libraries = ['-lOpenCL', '-pthread']) {
  const cwd = scratch();
  execFileSync('cc', [join(HERE, name), '-o', 'program', ...libraries], { cwd });
  return cwd;
}

/** In a process of its own, since the program writes to the real standard output. */
export async function capture(cwd: string, ...args: string[]) {
  const ended = await bench(['capture', ...args], { cwd, env: {} });
  const rows = ended.stderr.matchAll(/^ {2}(\S+) +(\d+) .*% {2}(.*)$/gm);
  const table = Object.fromEntries(
    Array.from(rows, ([, name, launches, status]) => [name, `${launches} ${status}`]),
  );
  return { ...ended, table };
}

export async function cases(cwd: string, ...args: string[]) {
  const { stdout, stderr } = await bench(['run', ...args, '--json', '--rounds', '1', ...DEVICE], {
    cwd,
    backend: TWO_SAMPLES,
  });
  if (!stdout) throw new Error(stderr);
  return (JSON.parse(stdout) as Results).cases;
}

/** Each benchmark's status, which is `ok` only where that of all its cases is. */
export async function verdicts(cwd: string, ...args: string[]) {
  const all = (await cases(cwd, ...args)).sort(
    (a, b) => Number(b.status === 'ok') - Number(a.status === 'ok'),
  );
  return Object.fromEntries(all.map(({ benchmark, status }) => [benchmark, status]));
}

/** Replaces text that must be there. */
export function edit(file: string, ...edits: [old: string, edited: string][]) {
  for (const [old, edited] of edits) {
    const text = readFileSync(file, 'utf8');
    if (!text.includes(old)) throw new Error(`${file} lacks ${old}:\n${text}`);
    writeFileSync(
      file,
      text.replace(old, () => edited),
    );
  }
}
