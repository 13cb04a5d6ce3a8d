import { expect, test } from 'vitest';
import { parseBuildOptions } from '../../src/commands/init/build-options.js';
import { Declarations } from '../../src/commands/init/declarations.js';
import { listCases, makePlan } from '../../src/pipeline/plan/plan.js';
import { loadSuites } from '../../src/pipeline/suite/load.js';

test('macros and folders are taken out of the options, and the rest stays as it was', () => {
  expect(parseBuildOptions('-DA -D B=2 -DB=3 -I "a b" -Ic -DS="x y" -DF(x)=x -DU=1 -U U -w')).toEqual({
    macros: new Map([
      ['A', '1'],
      ['B', '3'],
    ]),
    folders: ['a b', 'c'],
    rest: '-DS="x y" -DF(x)=x -DU=1 -U U -w',
  });
});

test('where tokens are pasted, a macro is never put in brackets', () => {
  expect(parseBuildOptions('-DA=0x1 -DB=true -DC=4', true)).toMatchObject({
    macros: new Map([['C', '4']]),
    rest: '-DA=0x1 -DB=true',
  });
});

test('a macro reaches the kernel with its meaning, whatever its name and spelling', () => {
  const same = [
    '16',
    '-3',
    '4u',
    '5UL',
    '0.5f',
    '2.0',
    'float4',
    'i',
    'other',
    '(1<<4)',
    '1.f',
    '$x',
    'a:#b',
    'null',
    'true',
    '1k',
    '',
  ];
  const macros = new Map(
    [...same, '010', '0xFF'].map((value, at) => [['i', 'null', 'other'][at] ?? `M${at}`, value]),
  );
  const b = {
    code: 'kernel void k() {}',
    run: { kernel: 'k', global: 1 },
    ...new Declarations(macros).parts,
  };
  const plan = makePlan(loadSuites([{ content: { benchmarks: { b } }, folder: '.' }]));
  const [launch] = plan.bindings.of(listCases(plan)[0]).bound.job.run;
  const given = Array.from(launch.program.source.matchAll(/^#define \w+ (.*)$/gm), ([, value]) => value);
  expect(given).toEqual([
    ...same.map((value) => (['true', '1k'].includes(value) ? `(${value})` : value)),
    '(010)',
    '(0xFF)',
  ]);
});
