import { expect, test } from 'vitest';
import { requireSamePlan } from '../../src/pipeline/execute/resume.js';
import { listCases } from '../../src/pipeline/plan/plan.js';
import { MADE_UP_DEVICE } from '../expression/support.js';
import { benchmark, planOf } from './support.js';

const [GPU, OTHER] = ['gpu', 'other'].map((id) => ({ ...MADE_UP_DEVICE, id }));

function jobsOf(lines) {
  const plan = planOf(benchmark(lines));
  return [GPU, GPU, OTHER].map((device) => plan.bindings.of(listCases(plan)[0], device).bound.job);
}

test('a case is bound once for a device, and once for all where it depends on none', () => {
  expect(new Set(jobsOf('let: { units: device.computeUnits }')).size).toBe(2);
  expect(new Set(jobsOf('let: { units: 8 }')).size).toBe(1);
});

const FILES = {
  'for-cpu.cl': '#include "a.h"',
  'for-gpu.cl': '// gpu',
  'a.h': '',
  'cpu.bin': '1234',
  'gpu.bin': '5678',
};
const CHOSEN =
  benchmark(`let: { kind: "if(device.type == 'gpu', 'gpu', if(device.type == 'cpu', 'cpu', 'absent'))" }
source: for-$kind.cl
buffers: { b: { type: uchar, fill: { file: $kind.bin } } }`);

test.each(Object.keys(FILES))('a change to %s, which only some devices use, stops a resume', (name) => {
  const before = planOf(CHOSEN, { files: FILES });
  const hashes = { plan: before.hash, deviceFiles: before.deviceFiles };
  const changed = planOf(CHOSEN, { files: { ...FILES, [name]: `${FILES[name]} ` } });
  expect(() => requireSamePlan(hashes, planOf(CHOSEN, { files: FILES }))).not.toThrow();
  expect(() => requireSamePlan(hashes, changed)).toThrow('cannot resume');
  // A journal of release 0.1 has only the first hash, and that is worked out as it was.
  expect(changed.hash).toBe(before.hash);
});
