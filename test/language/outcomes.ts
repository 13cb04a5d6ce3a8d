// Runs a suite of this folder once, and gives each of its benchmarks a test. A case must be `ok` and
// validated; but one with `wrong` above 0 must be `invalid`, and a benchmark whose description is
// "status: text" must end in that status, with that text in its message.

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { bench, DEVICE } from '../support/bench.js';

export function testOutcomes(file: string) {
  const path = fileURLToPath(new URL(file, import.meta.url));
  let ran: ReturnType<typeof bench> | undefined;
  const casesOf = async (name: string) => {
    ran ??= bench(['run', path, '--json', '--rounds', '2', ...DEVICE]);
    const { stdout, stderr } = await ran;
    expect(stdout, stderr).not.toBe('');
    const cases = JSON.parse(stdout).cases.filter(({ benchmark }) => benchmark === name);
    expect(cases).not.toEqual([]);
    return cases;
  };
  const { benchmarks } = parse(readFileSync(path, 'utf8'), { merge: true });
  for (const [name, { description = '' }] of Object.entries<{ description?: string }>(benchmarks)) {
    test(name, async () => {
      const [, status, text] = /^(\w+): (.*)/s.exec(description.trim()) ?? [];
      for (const each of await casesOf(name)) {
        const label = `${JSON.stringify(each.parameters)} ${each.message}`;
        expect(each.status, label).toBe(status ?? (each.parameters.wrong ? 'invalid' : 'ok'));
        if (text) expect(each.message).toContain(text);
        if (each.status === 'ok') expect(each.validated, label).toBe(true);
        else expect([each.time, each.metrics], label).toEqual([undefined, undefined]);
      }
    });
  }
  return casesOf;
}
