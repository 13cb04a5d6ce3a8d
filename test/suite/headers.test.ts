// Headers that only the driver's own search leads to.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileNamesOf, macrosIn } from '../../src/pipeline/plan/bind/macros.js';
import { stored } from '../stored/support.js';
import { bench, scratch, WINDOWS } from '../support/bench.js';
import { countingSuite, journalLines, resultsIn } from '../support/running.js';
import { scripted } from '../support/scripted.js';

const FILES = {
  'inc/v.h': '#include "deep/w.h"\n',
  'inc/deep/w.h': '#define W 1\n',
  'inc/unused.h': '',
  'late/v.h': '',
  'my inc/v.h': '',
  'cpu/v.h': '',
  'gpu/v.h': '// For a GPU.\n',
  'suite/own.h': '#include <v.h>\n',
  'suite/named.h': '',
  'here.h': '',
};

function project(include: string, keys: string) {
  const suite = countingSuite('[1, 2]').replace('kernel void', `${include}\n      kernel void`);
  const cwd = scratch({ ...FILES, 'suite/s.yaml': `${suite}${keys.replace(/^/gm, '    ')}\n` });
  const command = (...args: string[]) => bench(args, { cwd, backend: scripted() });
  const run = (...flags: string[]) => command('run', 'suite/s.yaml', '--rounds', '2', ...flags);
  const edit = (path: string) => writeFileSync(join(cwd, path), `${FILES[path]}#define EDITED\n`);
  return { cwd, command, run, edit };
}

const KIND = `let: { kind: "if(device.computeUnits > 4, 'gpu', 'cpu')" }`;

const THROUGH_OPTIONS = [
  ['#include <v.h>', 'options: -I inc', 'inc/v.h'],
  ['#include "v.h"', 'options: -w -Iinc -I late', 'inc/deep/w.h'],
  ['#include "v.h"', `options: '-I "my inc"'`, 'my inc/v.h'],
  ['#include "own.h"', 'options: -I inc', 'inc/v.h'],
  ['# /* why */ include <v.h> // why', 'options: -I inc', 'inc/v.h'],
  ['#include <here.h>', 'options: -I .', 'here.h'],
  ['', 'options: -include inc/v.h', 'inc/deep/w.h'],
  ['#include <v.h>', `let: { more: "'-I inc'" }\noptions: $more`, 'inc/v.h'],
  ['#include <v.h>', `${KIND}\noptions: -I $kind`, 'gpu/v.h'],
  ['#include <v.h>', 'let: { units: device.computeUnits }\noptions: -I inc -DUNITS=$units', 'inc/v.h'],
  ['#include H', 'defines: { H: <v.h> }\noptions: -I inc', 'inc/v.h'],
  ['#include TEXT(H)', `defines: { TEXT(x): QUOTE(x), QUOTE(x): "#x" }\noptions: -I inc -DH=v.h`, 'inc/v.h'],
  [
    '#include H',
    `let: { name: "if(n == 1, 'cpu', 'gpu')" }\ndefines: { H: <$name/v.h> }\noptions: -I .`,
    'gpu/v.h',
  ],
];
const WITHOUT_OPTIONS = [
  ['#include H', `defines: { H: '"named.h"' }`, 'suite/named.h'],
  ['#include "here.h"', '', 'here.h'],
];

test.each([...THROUGH_OPTIONS, ...WITHOUT_OPTIONS])(
  '`%s` with `%s`: after an edit to %s, a run is not resumed and its shards are not merged',
  async (include, keys, header) => {
    const { command, run, edit } = project(include, keys);
    await run('--shard', '1/2', '-o', 'one');
    expect((await command('run', '--resume', 'one')).code).toBe(0);
    edit(header);
    const { code, stderr } = await command('run', '--resume', 'one');
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(`cannot resume: .*${header.replaceAll('/', '.')}`),
    ]);
    await run('--shard', '2/2', '-o', 'two');
    expect((await command('merge', 'one', 'two')).stderr).toContain('two and one differ in a header');
  },
);

async function notesAfterEdit(include: string, keys: string, header: string) {
  const { command, run, edit } = project(include, keys);
  await run('-o', 'before');
  edit(header);
  await run('-o', 'after');
  const { cases } = JSON.parse((await command('compare', 'before', 'after', '--json')).stdout);
  return { notes: cases[1].notes, resumed: await command('run', '--resume', 'before') };
}

test.each(THROUGH_OPTIONS)('`%s` with `%s`: a comparison sees an edit to %s', async (...row) => {
  expect((await notesAfterEdit(...row)).notes).toEqual(['kernel source changed']);
});

test.each([
  ['#include <v.h>', 'options: -I inc', 'inc/unused.h'],
  ['#include <v.h>', 'options: -I inc -I late', 'late/v.h'],
  ['/* #include <v.h> */', 'options: -I inc', 'inc/v.h'],
  ['#include <deep>', 'options: -I inc', 'inc/deep/w.h'],
])('`%s` with `%s`: an edit to %s changes nothing', async (...row) => {
  expect(await notesAfterEdit(...row)).toMatchObject({ notes: [], resumed: { code: 0 } });
});

test.each([
  ['#include "named.h"', '', '4d7f50cb78128c1a', '90f43610c5cd4d15'],
  ['#include "named.h"', 'options: -I inc', '4d7f50cb78128c1a', 'f5404357e2f48c0e'],
  ['#include H', `defines: { H: '"named.h"' }`, '0020771a480f3d65', '901f1fc979c24611'],
])('`%s` with `%s` has the hashes that the release gave it', async (include, keys, sourceHash, plan) => {
  const { cwd, run } = project(include, keys);
  await run('-o', 'out');
  expect(resultsIn(join(cwd, 'out'))).toMatchObject({
    run: { plan },
    cases: [{ sourceHash }, { sourceHash }],
  });
});

test('a journal of the release, which knew nothing of such headers, is resumed', async () => {
  const { cwd, command, run } = project('#include <v.h>', 'options: -I inc');
  await run('-o', 'out');
  const [header, ...entries] = journalLines(join(cwd, 'out')).map((line) => JSON.parse(line));
  const released = {
    ...header,
    run: { ...header.run, plan: '69f1e3d594f89383', headers: undefined },
    files: header.files.slice(0, 1),
  };
  const lines = [released, ...entries.slice(0, 2)].map((line) => `${JSON.stringify(line)}\n`);
  writeFileSync(join(cwd, 'out/journal.jsonl'), lines.join(''));
  expect((await command('run', '--resume', 'out')).code).toBe(0);
  expect(resultsIn(join(cwd, 'out')).cases).toMatchObject([{ status: 'ok' }, { status: 'ok' }]);
});

test.skipIf(WINDOWS)(
  'a run through Slurm is held to the headers of the folder that it was submitted from',
  async () => {
    const { cwd, run, edit } = project('#include <v.h>', 'options: -I inc');
    await run('-o', 'out');
    const { plan, headers } = resultsIn(join(cwd, 'out')).run;
    const submission = {
      ...JSON.parse(stored('slurm.json')),
      suites: [join(cwd, 'suite/s.yaml')],
      set: {},
      filter: [],
    };
    const folder = scratch({ 'slurm.json': JSON.stringify({ ...submission, plan, headers, cwd }) });
    const resume = () => bench(['run', '--resume', folder, '--dry-run']);
    expect((await resume()).code).toBe(0);
    edit('inc/v.h');
    expect(await resume()).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot resume') });
  },
);

test.each([
  ['H', '#define H "a.h"\n#define H <b.h>', ['a.h', 'b.h']],
  ['TEXT(ROOT/x.h)', '#define TEXT(a) QUOTE(a)\n#define QUOTE(a) #a\n#define ROOT lib/cl', ['lib/cl/x.h']],
  [
    'FOR(N)',
    '#define FOR(n) Q(tiles/JOIN(t, n).h)\n#define JOIN(a, b) a ## b\n#define Q(a) #a\n#define N 4',
    ['tiles/t4.h'],
  ],
  ['PICK(2)', '#define PICK(n) HEADER_##n\n#define HEADER_2 "two.h"', ['two.h']],
  ['A', '#define A A A\n#define A "a.h"', ['a.h']],
])('`#include %s` may name what the compiler would find', (operand, text, names) => {
  const macros = macrosIn(text);
  expect(fileNamesOf(operand, (name) => macros.get(name) ?? [])).toEqual(expect.arrayContaining(names));
});

test('a resume from another folder names that as a cause, and one after an edit does not', async () => {
  const { cwd, command, run, edit } = project('#include <v.h>', 'options: -I inc');
  await run('-o', 'out');
  const moved = await bench(['run', '--resume', '../out'], { cwd: join(cwd, 'suite'), backend: scripted() });
  expect(moved.stderr).toMatch(/not read now: .*v\.h.*\n.*the working folder, which is now .*suite;/);
  edit('inc/v.h');
  expect((await command('run', '--resume', 'out')).stderr).toMatch(
    /has changed.*\n.*so far; start a new run/,
  );
});
