import { expect, test } from 'vitest';
import { fingerprintOf } from '../../src/worker/programs/fingerprint.js';

/** Of one launch on an NVIDIA card, whose driver gives this PTX. */
function fingerprint(ptx: string, source: string, options: string) {
  const built = { program: { binary: () => Buffer.from(`.target sm_90\n${ptx}\n\0`) } };
  const run = [{ kind: 'launch', kernel: 'k', program: { key: source, source, options }, global: [1] }];
  const session = { facts: { computeCapability: 9 }, programs: { build: () => built } };
  return fingerprintOf({ buffers: [], setup: [], run }, session);
}

test("on NVIDIA the PTX tells programs apart, and so do the assembler's options", () => {
  const first = fingerprint('ret;', '#define X 1', '-DY=1');
  expect(fingerprint('ret;', '#define X 2', '-DY=2')).toBe(first);
  expect(fingerprint('trap;', '#define X 1', '-DY=1')).not.toBe(first);
  expect(fingerprint('ret;', '#define X 1', '-DY=1 -cl-nv-maxrregcount=32')).not.toBe(first);
});
