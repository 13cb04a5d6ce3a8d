import { expect, test } from 'vitest';
import { checkKernel, markOf } from './support.js';

test.each([
  'hoisted',
  'swap_in_helper',
  'swap_read_once',
  'swap_in_local_member',
  'swap_in_macro',
  'swap_if_free',
  'swap_from_guess',
])('%s has no race', async (name) => {
  expect((await checkKernel('races', name)).stdout).toMatch(/: passed\n1 passed\n$/);
});

test.each([
  ['read_on_success', 'between work-groups'],
  ['read_after_swap', 'between work-groups'],
  ['read_before_swap', 'between work-groups'],
  ['write_beside_swap', 'between work-groups'],
  ['other_race_beside_swap', 'between work-groups'],
  ['between_groups', 'between work-groups'],
  ['eight_reads', 'in local memory'],
  ['wrong_fence', 'in global memory'],
])('%s has one race, %s', async (name, where) => {
  const { code, errors } = await checkKernel('races', name, '--set', 'standard=CL3.0');
  expect(errors).toEqual([expect.stringMatching(`^${markOf('races', name)}\\d+: error: data race ${where}`)]);
  expect(code).toBe(1);
});

test('a barrier is advised only within a group, and with the fence that it needs', async () => {
  const hintFor = async (name: string) => /hint: .*/.exec((await checkKernel('races', name)).stdout)?.[0];
  expect(await hintFor('between_groups')).not.toContain('barrier');
  expect(await hintFor('wrong_fence')).toContain('barrier(CLK_GLOBAL_MEM_FENCE)');
});

test('one race names each of its lines', async () => {
  const { errors } = await checkKernel('races', 'eight_reads');
  expect(new Set(errors[0]?.match(/races\.cl:\d+/g)).size).toBe(6);
});
