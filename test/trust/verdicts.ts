// Runs a suite of this folder once, and gives each benchmark a test. Its description is "CODE: text". A case
// with `wrong` above 0 must have that status or that warning, with the text in its message. Every other case
// is a right kernel close to the rule, and must be validated with no warning about trust.

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { bench, DEVICE } from '../support/bench.js';
import { shared } from '../support/running.js';

/** Whether a case with this warning is still validated. */
const TRUST_CODES = {
  reset: true,
  impossible: true,
  patterned: true,
  leftovers: false,
  'weak-check': false,
  unwritten: false,
};

export function testVerdicts(file: string) {
  const path = fileURLToPath(new URL(file, import.meta.url));
  const ran = shared(() => bench(['run', path, '--json', '--rounds', '2', ...DEVICE]));
  const casesOf = async (name: string) => {
    const { stdout, stderr } = await ran();
    expect(stdout, stderr).not.toBe('');
    return JSON.parse(stdout).cases.filter(({ benchmark }) => benchmark === name);
  };
  const { benchmarks } = parse(readFileSync(path, 'utf8'), { merge: true });
  for (const [name, { description = '' }] of Object.entries<{ description?: string }>(benchmarks)) {
    test(name, async () => {
      const [, code, text] = /^([\w-]+): (.*)/s.exec(description.trim()) ?? [];
      const cases = await casesOf(name);
      expect(cases).not.toEqual([]);
      for (const { parameters, status, message, validated, warnings = [] } of cases) {
        const found = {
          parameters,
          status,
          message,
          validated,
          warnings: warnings.filter((each) => each.code in TRUST_CODES),
        };
        const said = expect.stringContaining(text ?? '');
        if (!parameters.wrong)
          expect(found).toEqual({ parameters, status: 'ok', validated: true, warnings: [] });
        else if (code in TRUST_CODES) {
          const warning = { code, message: said, remedy: expect.any(String) };
          expect(found).toEqual({
            parameters,
            status: 'ok',
            validated: TRUST_CODES[code],
            warnings: [warning],
          });
        } else expect(found).toMatchObject({ status: code, message: said });
      }
    });
  }
  return casesOf;
}
