// Runs a suite of this folder once, and gives each of its benchmarks a test. A case must be `ok` and
// validated; but one with `wrong` above 0 must be `invalid`, and a benchmark whose description is
// "status: text" must end in that status, with that text in its message. On another device than the usual
// PoCL, a case may also be skipped for a type or a format of images that the device lacks.

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { bench, DEVICE } from '../support/bench.js';

const LACKS = /holds doubles, which the device does not support|the device has no \dD images/;

function isBeyondDevice({ status, message }) {
  return process.env.BENCH_TEST_DEVICE && status === 'skipped' && LACKS.test(message);
}

/** Whether a case's `timer: device` gave way to the host's clock. */
export function lacksEventClock({ warnings }) {
  return Boolean(process.env.BENCH_TEST_DEVICE) && warnings.some(({ code }) => code === 'clock');
}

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
        if (isBeyondDevice(each)) continue;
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
