// Holds `bench explain` to the slow and mended kernels of test/explain/pairs.cl.
//
//     node benchmarks/advice.mjs [flags of `bench explain`, such as --device gpu --counters]

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BENCH, scratch, timed } from './drive.mjs';

const pairs = (extension) => fileURLToPath(new URL(`../test/explain/pairs.${extension}`, import.meta.url));
const flags = ['--json', '--rounds', '1', '--out', join(scratch, 'run'), ...process.argv.slice(2)];
const { cases, devices } = JSON.parse(timed([...BENCH, 'explain', pairs('yaml'), ...flags]).output);

const marks = readFileSync(pairs('cl'), 'utf8')
  .split('\n')
  .flatMap((text, at) => {
    const [, benchmark, code] = /\S +\/\/ (\w+): ([\w-]+)$/.exec(text) ?? [];
    return code ? { benchmark, code, line: at + 1 } : [];
  });

const sum = (lines, count) => lines.reduce((total, line) => total + (line[count] ?? 0), 0);

/** The simulated count over the card's, where either has any: of the whole kernel, or of one line. */
function agreement({ profiles: [{ simulation, counters }] }, count, only) {
  if (!counters) return '';
  const chosen = (lines) => lines.filter(({ line }) => line === (only ?? line));
  const simulated = sum(
    chosen(simulation.lines).flatMap(({ accesses = [] }) =>
      accesses.filter(({ space }) => space !== 'constant'),
    ),
    count,
  );
  const measured = sum(chosen(counters.lines), count);
  return simulated || measured ? (simulated / measured).toFixed(3) : '-';
}

const rows = marks.flatMap(({ benchmark, code, line }) => {
  const both = cases.filter((each) => each.benchmark === benchmark);
  if (both.length === 0) return [];
  const [slow, mended] = both;
  const [first] = slow.explain.advice;
  return {
    benchmark,
    gain: (slow.time.median / mended.time.median).toFixed(1),
    advice: `${first?.code}:${first?.line}`,
    right: first?.code === code && first.line === line,
    cleared: mended.explain.advice.every((each) => each.code !== code),
    sectors: both.map((each) => agreement(each, 'sectors')).join(' '),
    passes: both.map((each) => agreement(each, 'passes')).join(' '),
    'on the line': ['sectors', 'passes'].map((count) => agreement(slow, count, line)).join(' '),
  };
});
console.log(devices.map(({ name }) => name).join(', '));
console.table(rows);
console.log(`${rows.filter(({ right }) => right).length} of ${rows.length} named with their line`);
