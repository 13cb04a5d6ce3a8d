// Each flag does something in each way of using each command that takes it, or is refused there.

import { delimiter } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { POCL_CACHE_DIR } from '../explain/support.js';
import { bench, scratch } from '../support/bench.js';
import { MEASURING } from './measuring.js';
import { OTHERS, prepare } from './others.js';
import { attempt, standIns, type Trial } from './trial.js';

const MODES = Object.entries({ ...MEASURING, ...OTHERS });

beforeAll(async () => {
  vi.stubEnv('PATH', standIns() + delimiter + process.env.PATH);
  // The limits of the scripted devices must not reach the user's own cache.
  vi.stubEnv('POCL_CACHE_DIR', POCL_CACHE_DIR);
  vi.stubEnv('XDG_CACHE_HOME', scratch());
  await prepare();
});
afterAll(() => void vi.unstubAllEnvs());

async function listed(pattern: RegExp, ...words: string[]) {
  return ((await bench([...words, '--help'])).stdout.match(pattern) ?? []).sort();
}

test('every command has a mode', async () => {
  const commands = new Set(MODES.map(([, { line }]) => line.split(' ')[0]));
  expect([...commands].sort()).toEqual(await listed(/(?<=^ {2})(?!help\b)[a-z]+(?= {2})/gm));
});

describe.each(MODES)('%s', (_, mode) => {
  test('has evidence for every flag of its command', async () => {
    const flags = await listed(/(?<=^ {2}(-\w, )?)--[\w-]+/gm, mode.line.split(' ')[0]);
    expect(['--help', ...Object.keys(mode.flags), ...(mode.chosenBy ?? [])].sort()).toEqual(flags);
  });

  const plain = new Map<string, Trial>();
  test.each(Object.entries(mode.flags))(
    '%s',
    async (flag, { value, line = mode.line, after = [], sees, is }) => {
      const lines = [...after, line];
      const given = await attempt(mode, lines, [value === undefined ? flag : `${flag}=${value}`]);
      expect(sees(given), given.stderr).toEqual(is);
      const without = plain.get(String(lines)) ?? (await attempt(mode, lines));
      plain.set(String(lines), without);
      expect(sees(without)).not.toEqual(is);
    },
  );
});
