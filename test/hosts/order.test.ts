// Which devices may be timed at the same moment.

import { join } from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { frameOf, frameReader } from '../../src/commands/hosts/messages.js';
import { Runner } from '../../src/pipeline/execute/runner.js';
import { makePlan } from '../../src/pipeline/plan/plan.js';
import { loadSuites } from '../../src/pipeline/suite/load.js';
import { scratch } from '../support/bench.js';
import { countingSuite } from '../support/running.js';
import { scripted, scriptedDevice } from '../support/scripted.js';

const MACHINES = { here: undefined, a1: 'a', b: 'b', a2: 'a' };

async function runnerOnAll() {
  const inner = scripted(
    undefined,
    Object.keys(MACHINES).map((id) => scriptedDevice(id)),
  );
  const devices = (await inner.discover()).devices.map((each) => ({
    ...each,
    machine: MACHINES[each.facts.id],
  }));
  const backend = { ...inner, discover: async () => ({ devices, problems: [] }) };
  const plan = makePlan(loadSuites([join(scratch({ 's.yaml': countingSuite('1') }), 's.yaml')]));
  return Runner.prepare(plan, { command: 'run' }, { backend });
}

test.each([
  [false, ['here a1 b', 'a2']],
  [true, ['a1 b', 'a2', 'here']],
])('machines go side by side, and the devices of one in turn (busy here: %s)', async (busyHere, expected) => {
  const runner = await runnerOnAll();
  const waiting = new Map<string, () => void>();
  const work = (_, { id }) => new Promise((resolve) => waiting.set(id, () => resolve(id)));
  const all = runner.onEachDevice(1, work, { busyHere });
  for (const ids of expected) {
    await yieldToEvents();
    expect([...waiting.keys()].join(' ')).toBe(ids);
    for (const finish of waiting.values()) finish();
    waiting.clear();
  }
  expect(await all).toEqual(Object.keys(MACHINES));
});

test('an error on one machine stops the others', async () => {
  const runner = await runnerOnAll();
  const all = runner.onEachDevice(1, async ({ signal }, { id }) => {
    if (id === 'b') throw new Error('of b');
    while (!signal.aborted) await yieldToEvents();
  });
  await expect(all).rejects.toThrow('of b');
});

test.each([1, 3, 8, 50, 1e4])('messages arrive whole in chunks of %i bytes', (size) => {
  const sent = [1n, new Map([['a', -0]]), 'x'.repeat(200)].map((answer, id) => ({ id, answer }));
  const [bytes, arrived] = [Buffer.concat(sent.map(frameOf)), []];
  const read = frameReader((message) => arrived.push(message));
  for (let at = 0; at < bytes.length; at += size) read(bytes.subarray(at, at + size));
  expect(arrived).toEqual(sent);
});
