import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Faults } from '../../src/pipeline/suite/faults.js';
import { Commented, printSuite } from '../../src/pipeline/suite/yaml/print-yaml.js';
import { readYaml } from '../../src/pipeline/suite/yaml/read-yaml.js';
import { field, itemsOf, textOf } from '../../src/pipeline/suite/yaml/tree.js';

test('a suite is laid out as in the manual, with its comments', () => {
  const run = { kernel: 'k', args: [new Commented('run', { beside: 'float* run' }), null], global: ['n', 2] };
  const a = {
    parameters: new Commented(
      { n: ['1Ki', 4], T: 'float4', mode: 'n', rows: [{ x: 1 }] },
      { beside: 'swept' },
    ),
    let: new Commented(undefined, { above: ['Left out.'] }),
    defines: { GAIN: '2.0f' },
    buffers: { run: { type: 'T', fill: { random: [0, 2n ** 63n] }, reset: true, access: undefined } },
    run,
    items: new Commented('max(n, 1)', { above: ['One,', 'two.'] }),
    validate: ['run[i] == 1', { check: 'run[0] > 0', tolerance: { abs: '1e-5' } }],
  };
  const benchmarks = { a: new Commented(a, { below: ['The end.'] }), null: { validate: [] } };
  expect(printSuite({ name: 'mine', benchmarks })).toBe(`name: mine

benchmarks:
  a:
    parameters: # swept
      n: [1Ki, 4]
      T: float4
      mode: "n"
      rows: [{ x: 1 }]
    defines: { GAIN: 2.0f }
    buffers:
      run: { type: T, fill: { random: [0, 9223372036854775808] }, reset: true }
    run:
      kernel: k
      args:
        - run # float* run
        - null
      global: [n, 2]
    # One,
    # two.
    items: max(n, 1)
    validate:
      - run[i] == 1
      - check: run[0] > 0
        tolerance: { abs: 1e-5 }
    # The end.

  "null":
    validate: []
`);
});

const AWKWARD = [
  'a: b',
  'x #y',
  '- z',
  '-w',
  'null',
  '*a',
  '[1]',
  'a,b',
  'line\nbreak',
  '\u0085\u2028',
  '',
  ' a',
  '"',
  "'",
];

test('any text stays that text in YAML', () => {
  expect(parse(printSuite({ defaults: { source: AWKWARD } })).defaults.source).toEqual(AWKWARD);
});

test("any text comes back from the suites' own reader, alone on its line or in a list", () => {
  const unit = fc.constantFrom(...AWKWARD, ...'()!&%@`|>?~{}\\\t\r\0\ufeff\u00a0 1,a', '---', 'true', '<<');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 5 }), (text) => {
      const faults = new Faults();
      const printed = printSuite({ defaults: { options: text, source: [text, text] } });
      const defaults = field(readYaml('s.yaml', printed, faults), 'defaults');
      const found = [field(defaults, 'options'), ...itemsOf(field(defaults, 'source'))].map(textOf);
      expect([faults.diagnostics, found]).toEqual([[], [text, text, text]]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
