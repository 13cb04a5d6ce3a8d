import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bench, ROOT } from '../support/bench.js';

const FOLDER = join(ROOT, 'test/check');

/** Checks one kernel of a suite in this folder. `errors` has the first line of each fault. */
export async function checkKernel(suite: string, name: string, ...flags: string[]) {
  const ended = await bench(['check', `${suite}.yaml`, '--set', `name=${name}`, ...flags], { cwd: FOLDER });
  return { ...ended, errors: ended.stdout.match(/^\S+: error: .*/gm) ?? [] };
}

/** The file and line that a comment marks for a kernel. */
export function markOf(suite: string, name: string) {
  const lines = readFileSync(join(FOLDER, `${suite}.cl`), 'utf8').split('\n');
  return `${suite}.cl:${lines.findIndex((line) => line.endsWith(`// ${name}`)) + 1}:`;
}
