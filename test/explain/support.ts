import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Demand } from '../../src/commands/explain/demand.js';
import { explanationOf } from '../../src/commands/explain/explain.js';
import type { KernelFacts } from '../../src/core/stored/facts.js';
import type { MeasuredCase } from '../../src/core/stored/results.js';
import { device, timed } from '../report/made-up.js';

/** PoCL's own cache follows XDG_CACHE_HOME too. With this it stays warm while that of `bench` is empty. */
export const POCL_CACHE_DIR =
  process.env.POCL_CACHE_DIR ?? join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'pocl/kcache');

/** A made-up card with round limits. */
export const CARD = device('a', {
  computeUnits: 100,
  computeCapability: 9,
  launchFloor: { device: 5000, host: 15_000 },
  limits: {
    memory: [
      { size: 2 ** 15, rate: 20e12 },
      { size: 2 ** 20, rate: 5e12 },
      { size: 2 ** 26, rate: 2e12 },
    ],
    arithmetic: { fp32: 50e12, fp64: 25e12 },
    transfer: { upload: 50e9, download: 25e9 },
    launch: 2000,
  },
});

export function kernel(more: Partial<KernelFacts> = {}): KernelFacts {
  const sound = { registers: 32, spillStores: 0, spillLoads: 0, privateMemory: 0, localMemory: 0 };
  return { name: 'k', global: [2 ** 24], local: [256], groupMultiple: 32, ...sound, ...more };
}

/** A case that takes `time` on the card, by default in one launch over a gigabyte. */
export function explained(
  time: number,
  more: Partial<MeasuredCase> = {},
  asks: Partial<Demand> = {},
  device = CARD,
) {
  const result = timed({}, time, { workingSet: 1e9, kernels: [kernel()], ...more });
  const demand = {
    commands: 1,
    upload: 0,
    download: 0,
    pageable: 0,
    usesMemory: true,
    lanes: false,
    ...asks,
  };
  return { ...result, explain: explanationOf({ result, device, demand }) };
}
