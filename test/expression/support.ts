import { bufferValue } from '../../src/core/expression/buffer.js';
import { compileVerification, resultOf } from '../../src/core/expression/checks/pass.js';
import { evaluate } from '../../src/core/expression/evaluate.js';
import { type Page, Scope } from '../../src/core/expression/scope.js';
import type { ScalarName } from '../../src/core/protocol/element.js';
import type { Check, Value } from '../../src/core/protocol/expression.js';
import type { DeviceFacts } from '../../src/core/stored/device.js';
import { keyOf, pointSampler } from '../../src/worker/fills/random-data.js';
import { pageOf } from '../../src/worker/memory/pages.js';
import { paged } from '../../src/worker/memory/paging.js';

export const MADE_UP_DEVICE = {
  ...{ name: 'made up', vendor: '', version: '', type: 'gpu', extensions: [], computeUnits: 8 },
  ...{ maxWorkGroupSize: 256, maxWorkItemSizes: [256, 256, 64], localMemory: 2 ** 15, cacheSize: 2 ** 20 },
  ...{ maxAlloc: 2 ** 30, globalMemory: 2 ** 32 },
} as unknown as DeviceFacts;

export function written(text: string) {
  return { text, at: { file: 'test', line: 1, column: 1, length: text.length, excerpt: text } };
}

export function valueFor(text: string, names: Record<string, Value> = {}) {
  return evaluate(written(text), new Scope().defineValues(Object.entries(names)), 'value');
}

export type Contents = Record<string, [ScalarName, (number | bigint)[] | Page]>;

/** Buffers that are read a page at a time, as a device's are. */
export function scopeWith(buffers: Contents) {
  const sources = new Map();
  const scope = new Scope({ device: MADE_UP_DEVICE, contents: ({ name }) => sources.get(name) });
  for (const [name, [scalar, values]] of Object.entries(buffers)) {
    const [type, all] = [{ scalar, width: 1 }, Array.isArray(values) ? pageOf(scalar, values) : values];
    const write = (page, start) => page.set(all.subarray(start, start + page.length));
    sources.set(name, paged(type, all.length, write));
    scope.define(name, bufferValue({ name, type, length: all.length }));
  }
  return scope;
}

interface Options extends Pick<Check, 'sample' | 'tolerance'> {
  counts?: Record<string, number | string>;
  seed?: number;
  outputs?: string[];
  uneven?: boolean;
}

export function check(text: string, buffers: Contents, options?: Options) {
  return verification(text, buffers, options).result;
}

export function verification(text: string, buffers: Contents, options: Options = {}) {
  const { counts = {}, seed = 0, outputs, uneven, ...rest } = options;
  const loops = Object.entries(counts).map(([name, count]) => ({
    name,
    over: { count: written(`${count}`) },
  }));
  const whole = { condition: written(text), loops, ...rest };
  const sampler = pointSampler(keyOf(seed, text));
  const pass = compileVerification(whole, scopeWith(buffers), { sampler, outputs, uneven }).run();
  return { ...pass, result: resultOf(whole, pass) };
}
