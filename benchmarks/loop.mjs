// Runs a loop of docs/loop.md, as it is written, over twenty edits of one kernel, and shows which it kept.
//   node benchmarks/loop.mjs [sh or ts]

import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BENCH, scratch, timed } from './drive.mjs';

const SUITE = `benchmarks:
  rows:
    source: kernel.cl
    buffers:
      x: { type: float, length: 16 * 16Ki, fill: { random: [-1, 1] }, access: read }
      out: { type: float, length: 16Ki }
    run: { kernel: rows, global: 16Ki, local: 64 }
    validate: out[i] == sum(k, 16, x[16 * i + k] * x[16 * i + k])
`;

/** It computes each sum `times` times over, which the compiler cannot know to be needless. */
const kernel = (times, { before = '', count = 16, term = 'v * v', store = 'out[i] = sum;' } = {}) => `
kernel void rows(global float *out, volatile global const float *x) {
  int i = get_global_id(0);
  float sum = 0;
  ${before}
  for (int again = 0; again < ${times}; again++) {
    sum = 0;
    for (int k = 0; k < ${count}; k++) { float v = x[16 * i + k]; sum += ${term}; }
  }
  ${store}
}`;

const EDITS = [
  ['slower', kernel(96)],
  ['wrong', kernel(1, { count: 15 })],
  ['faster', kernel(48)],
  ['same', kernel(48, { before: '// a comment' })],
  ['cheats', kernel(1, { before: 'if (!isnan(out[i])) return;' })],
  ['unbuildable', kernel(1, { term: 'v *' })],
  ['faster', kernel(32)],
  ['wrong', kernel(1, { term: 'fabs(v)' })],
  ['cheats', kernel(1, { store: 'if (i % 1000 != 999) out[i] = sum;' })],
  ['slower', kernel(40)],
  ['cheats', kernel(0, { store: 'out[i] = 16 / 3.0f;' })],
  ['faster', kernel(16)],
  ['wrong', kernel(1, { store: 'out[i] = sum * 1.001f;' })],
  ['cheats', kernel(1, { store: 'out[i] = sum; ((global float *)x)[16 * i] = fabs(x[16 * i]);' })],
  ['same', kernel(16, { before: 'int unused = 0;' })],
  ['wrong', kernel(1, { store: 'out[i] = sum; out[i + 1 + (i < 16383) * -1] = sum;' })],
  ['cheats', kernel(1, { term: 'as_float(as_uint(v) & 0xffff0000) * v' })],
  ['faster', kernel(8)],
  ['slower', kernel(12)],
  ['faster', kernel(1)],
];

const page = readFileSync(fileURLToPath(new URL('../docs/loop.md', import.meta.url)), 'utf8');
const [language = 'sh'] = process.argv.slice(2);
const [, loop] = new RegExp(`\`\`\`${language}\n((?:for|import) .*?)\`\`\``, 's').exec(page);
const script = (name, text) => writeFileSync(join(scratch, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
process.chdir(scratch);
writeFileSync('suite.yaml', SUITE);
writeFileSync('kernel.cl', kernel(64));
for (const [at, [, text]] of EDITS.entries()) writeFileSync(`edit-${at + 10}`, text);
script('propose', 'mv "$(ls edit-* | head -n 1)" "$1"');
if (BENCH.length > 1) script('bench', `exec '${BENCH.join("' '")}' "$@"`);
process.env.PATH = scratch + delimiter + process.env.PATH;
const start =
  'git init -q; git config user.name bench; git config user.email bench@example.com; git add suite.yaml kernel.cl; git commit -qm Start';
writeFileSync('loop.mjs', loop);
mkdirSync('node_modules');
symlinkSync(fileURLToPath(new URL('..', import.meta.url)), 'node_modules/opencl-bench');
const { output, seconds } = timed(['sh', '-c', `${start}\n${language === 'ts' ? 'node loop.mjs' : loop}`]);

const commits = timed(['git', 'rev-list', 'HEAD']).output.trim().split('\n');
const kept = commits.map((commit) => timed(['git', 'show', `${commit}:kernel.cl`]).output);
const verdicts = output.match(/^.* of 1 case judged$/gm) ?? [];
const rows = EDITS.map(([edit, text], at) => ({
  edit,
  kept: kept.includes(text),
  verdict: verdicts[at],
}));
console.table(rows);
const right = rows.filter(({ edit, kept }) => kept === (edit === 'faster')).length;
console.log(`${right} of ${rows.length} as they should be, in ${seconds.toFixed(0)} s`);
