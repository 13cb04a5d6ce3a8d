import { expect, test } from 'vitest';
import { boundOf } from '../suite/support.js';
import { runSuite } from '../support/bench.js';
import { testOutcomes } from './outcomes.js';
import { randomStructs } from './random-structs.js';

testOutcomes('structs.yaml');

const suiteOf = (benchmark: object) => JSON.stringify({ benchmarks: { b: { iterations: 1, ...benchmark } } });

test("a thousand random structs have the compiler's size, alignment and offsets", async ({ skip }) => {
  const { code, structs } = randomStructs(1000);
  const { job } = boundOf(suiteOf({ structs, code, run: { kernel: 'k', args: [], global: 1 } }));
  const facts = job.structs.flatMap(({ struct: { name, size, alignment, members } }) => [
    [`sizeof(${name})`, size],
    [`__alignof__(${name})`, alignment],
    ...members.map((member) => [`__builtin_offsetof(${name}, ${member.name})`, member.offset]),
  ]);
  const suite = suiteOf({
    code: `${code}
      constant uint FACTS[] = { ${facts.map(([question]) => question).join(',\n')} };
      kernel void tell(global uint *found) { found[get_global_id(0)] = FACTS[get_global_id(0)]; }`,
    buffers: {
      ours: { type: 'uint', fill: { file: 'ours.txt' } },
      found: { type: 'uint', length: facts.length },
    },
    run: { kernel: 'tell', global: facts.length },
    validate: 'found == ours',
  });
  const files = { 'ours.txt': facts.map(([, answer]) => answer).join('\n') };
  const {
    cases: [only],
    results,
  } = await runSuite(suite, { files, args: ['--rounds', '1'] });
  skip(!results.devices[0].doubles, 'the device has no doubles');
  expect(job.structs).toHaveLength(1000);
  expect(only, only.message).toMatchObject({ status: 'ok', checks: [{ points: facts.length }] });
});

test('a kernel that takes random structs raises no false alarm', async ({ skip }) => {
  const { code, structs } = randomStructs(10);
  const names = Object.keys(structs);
  const suite = suiteOf({
    structs: {
      ...structs,
      All: { ...Object.fromEntries(names.map((name) => [`a${name}`, name])), end: 'int' },
    },
    code: `${code}
      typedef struct { ${names.map((name) => `${name} a${name};`).join(' ')} int end; } All;
      kernel void ends(global const All *all, global int *out) { out[get_global_id(0)] = all[get_global_id(0)].end; }`,
    buffers: { all: { type: 'All', length: 3, fill: 'random' }, out: { type: 'int', length: 3 } },
    run: { kernel: 'ends', global: 3 },
    validate: 'out == all.end',
  });
  const {
    cases: [only],
    results,
  } = await runSuite(suite, { args: ['--rounds', '1'] });
  skip(!results.devices[0].doubles, 'the device has no doubles');
  expect(only, only.message).toMatchObject({ status: 'ok', validated: true });
});
