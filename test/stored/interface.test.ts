// All that a program may rely on: commands, flags, formats, exit codes and exports. None may ever go.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EXIT } from '../../src/cli/exit-codes.js';
import { STRATEGIES } from '../../src/commands/tune/strategies/index.js';
import * as library from '../../src/index.js';
import { COMPARISON_FORMATS, FORMATS } from '../../src/pipeline/report/formats.js';
import { bench, ROOT } from '../support/bench.js';
import { shared } from '../support/running.js';
import { stored } from './support.js';

/** What has been added since the release, spelled as in v1/interface.txt. An entry here is a promise too. */
const ADDED: string[] = [
  'bench capture -- <program> [arguments...]',
  ...['--device', '--kernel', '--launch', '--max-data', '--out', '-o'].map(
    (flag) => `bench capture ${flag} VALUE`,
  ),
  'bench capture --sequence',
  'bench compare --require-faster VALUE',
  ...['run', 'compare', 'explain'].map((command) => `bench ${command} --watch`),
  ...['parse', 'devices', 'open', 'compareSuites', 'tune', 'explain'].map(
    (name) => `exported function ${name}`,
  ),
  ...[
    'ParseOptions',
    'DeviceOptions',
    'Session',
    'CompareSuitesOptions',
    'SuiteComparison',
    'TuneOptions',
  ].map((name) => `exported type ${name}`),
  'bench capture --timeout VALUE',
  'bench trace -- <program> [arguments...]',
  'bench inject <suite> -- <program> [arguments...]',
  ...['-o VALUE', '--out VALUE', '-h', '--help'].map((flag) => `bench trace ${flag}`),
  ...['--set VALUE', '--filter VALUE', '--from VALUE', '--device VALUE', '-h', '--help'].map(
    (flag) => `bench inject ${flag}`,
  ),
  'bench capture --help',
  'bench capture -h',
  ...['--strict', '--force'].map((flag) => `bench compare ${flag}`),
  ...['against', 'time', 'save', 'shard', 'set', 'filter', 'device', 'seed', 'timeout'].map(
    (flag) => `bench compare --${flag} VALUE`,
  ),
  ...['run', 'tune', 'check', 'compare'].map((command) => `bench ${command} --allow-programs`),
  ...['run', 'plan', 'check', 'tune', 'compare'].map((command) => `bench ${command} --ignore-requires`),
  ...['run', 'tune'].map((command) => `bench ${command} --energy`),
  'bench explain [suites...]',
  ...[
    '-h',
    '--help',
    '--probe',
    '--counters',
    '--energy',
    '--force',
    '--json',
    '--timings',
    '--allow-programs',
    '--ignore-requires',
  ].map((flag) => `bench explain ${flag}`),
  ...'-o --out --assembly --dump --shard --set --filter --device --seed --timeout --resume --rounds --label'
    .split(' ')
    .map((flag) => `bench explain ${flag} VALUE`),
  ...['run', 'compare', 'tune', 'explain', 'devices', 'doctor'].map(
    (command) => `bench ${command} --on VALUE`,
  ),
  'bench run --timings',
  'bench tune --timings',
  ...['-D', '--define', '-I', '--include', '--options', '--kernel'].map((flag) => `bench init ${flag} VALUE`),
  'bench tune --bound VALUE',
  'bench tune --from VALUE',
  'report format header',
  'report format tuning',
];

const RELEASED = stored('interface.txt').trimEnd().split('\n');

/** A command's usage and flags, and those of the commands under it, as `--help` gives them. */
async function commandEntries(...words: string[]): Promise<string[]> {
  const { stdout } = await bench([...words, '--help']);
  const name = ['bench', ...words].join(' ');
  const entries = [/^Usage: (.*)/.exec(stdout)?.[1].replace(' [options]', '') ?? name];
  for (const [, short, long, value] of stdout.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)( <)?/gm))
    for (const flag of short ? [short, long] : [long])
      entries.push(`${name} ${flag}${value ? ' VALUE' : ''}`);
  const commands = words.length === 0 ? stdout : '';
  for (const [, command] of commands.matchAll(/^ {2}(?!help\b)([a-z]+) {2}/gm))
    entries.push(...(await commandEntries(...words, command)));
  return entries;
}

function exportedTypes() {
  const declarations = readFileSync(join(ROOT, 'dist/index.d.ts'), 'utf8');
  // Its names could not be listed here.
  expect(declarations).not.toMatch(/^export (type )?\*/m);
  const declared = Array.from(
    declarations.matchAll(/^export (?:interface|type) (\w+)/gm),
    ([, name]) => name,
  );
  const passedOn = Array.from(declarations.matchAll(/^export (?:type )?\{(.*?)\}/gms)).flatMap(
    ([, names]) => names.match(/\w+(?=\s*(,|$))/g) ?? [],
  );
  return [...declared, ...passedOn].filter((name) => !(name in library));
}

const today = shared(async () => {
  const { bin, exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  return [
    ...(await commandEntries()),
    ...FORMATS.map((format) => `report format ${format}`),
    ...COMPARISON_FORMATS.map((format) => `comparison format ${format}`),
    ...Object.keys(STRATEGIES).map((name) => `strategy ${name}`),
    ...Object.values(EXIT).map((code) => `exit code ${code}`),
    ...Object.keys(bin).map((name) => `package command ${name}`),
    ...Object.keys(exports).map((path) => `package path ${path}`),
    ...Object.entries(library).map(([name, value]) => `exported ${typeof value} ${name}`),
    ...exportedTypes().map((name) => `exported type ${name}`),
  ];
});

test('every released command, flag, format, exit code and export is still there', async () => {
  const entries = await today();
  expect(RELEASED.filter((entry) => !entries.includes(entry))).toEqual([]);
});

test('nothing has been added but what ADDED lists', async () => {
  const added = (await today()).filter((entry) => !RELEASED.includes(entry));
  expect(added.sort()).toEqual(ADDED.toSorted());
});
