// A backend that runs nothing, and answers as a test's script says. It is for tests of rounds, resuming,
// searching and verdicts. Every outcome is made here, so that a new field of a message is added once.

import type { Job } from '../../src/core/protocol/job.js';
import type { Outcome, RoundRequest, SamplingPlan } from '../../src/core/protocol/messages.js';
import { isHopeless } from '../../src/core/stats/stopping.js';
import type { DeviceFacts } from '../../src/core/stored/device.js';
import type { FailureStatus } from '../../src/core/stored/measurement.js';
import type { Backend } from '../../src/pipeline/execute/backend.js';

/** One round of one case, as it was asked of the backend. */
export interface Call extends RoundRequest {
  device: string;
  /** The case's parameters and `let` values. */
  values: Record<string, number | string | boolean>;
  /** How often this backend has been asked for the case before. */
  earlier: number;
  timeout: number;
}

/** Gives the nanoseconds of each sample of the round, or how it fails. Nothing means a millisecond. */
export type Script = (call: Call) => number | FailureStatus | undefined;

export function scriptedDevice(id: string, facts: Partial<DeviceFacts> = {}): DeviceFacts {
  return {
    ...{ id, name: `Device ${id}`, platform: 'Script', type: 'gpu', driver: '1.0' },
    ...{ vendor: 'Vendor', version: 'OpenCL 3.0', profile: 'FULL_PROFILE', extensions: [] },
    ...{ computeUnits: 8, clockMHz: 1000, timerResolution: 1, doubles: true, unifiedMemory: false },
    ...{ globalMemory: 2 ** 33, maxAlloc: 2 ** 31, cacheSize: 2 ** 20 },
    ...{ localMemory: 2 ** 16, constantMemory: 2 ** 16 },
    ...{ maxWorkGroupSize: 1024, maxWorkItemSizes: [1024, 1024, 64] },
    ...{ images: true, maxImage2d: [8192, 8192], maxImage3d: [2048, 2048, 2048] },
    ...facts,
  };
}

const FLOOR = { device: 1000, host: 5000 };

/** The fewest samples that the plan allows, or fewer where a worker would give the case up. */
function roundOf(time: number, { timer }: Job, { min, max, giveUpAbove = Infinity }: SamplingPlan) {
  const times: number[] = [];
  while (times.length < min && !isHopeless(times, giveUpAbove)) times.push(time);
  const enough = min === max ? 'max' : 'precision';
  return {
    samples: {
      device: timer === 'device' ? times : [],
      host: times.map((each) => each + FLOOR.host),
      enqueue: times.map(() => FLOOR.device),
    },
    steps: [],
    stopped: isHopeless(times, giveUpAbove) ? 'early' : enough,
  };
}

function outcomeOf(answer: number | FailureStatus, job: Job, { validate, sampling }: RoundRequest): Outcome {
  if (typeof answer === 'string') return { status: answer, message: `the script says ${answer}` };
  const passed = { points: 1, failures: 0, maxError: 0, errorNorm: 0, mismatches: [] };
  const validation = {
    checks: job.checks.map(({ condition }) => ({ check: condition.text, ...passed })),
    footprint: { workingSet: 2 ** 30, patterned: [], zeroCopy: false },
  };
  return {
    status: 'ok',
    validation: validate ? validation : undefined,
    round: sampling && roundOf(answer, job, sampling),
    facts: validate ? { buildTime: 1e8, firstLaunch: 2 * answer } : {},
  };
}

/** `calls` has each round that was asked for, and `events` the name of every request, with its device. */
export function scripted(script: Script = () => undefined, devices = [scriptedDevice('a')]) {
  const calls: Call[] = [];
  const events: string[] = [];
  const asked = new Map<string, number>();
  const backend: Backend = {
    discover: async () => ({
      devices: devices.map((facts, device) => ({ facts, address: { platform: 0, device }, environment: {} })),
      problems: [],
    }),
    open: ({ facts: { id: device } }) => ({
      async open() {},
      async calibrate() {
        events.push(`${device} calibrate`);
        return FLOOR;
      },
      prepare: async (programs) => void events.push(`${device} prepare ${programs.length}`),
      async run(job, request, timeout) {
        const values = Object.fromEntries(
          job.constants.map(([name, value]) => [name, typeof value === 'bigint' ? Number(value) : value]),
        );
        const key = JSON.stringify([device, values]);
        const call = { ...request, device, values, earlier: asked.get(key) ?? 0, timeout };
        asked.set(key, call.earlier + 1);
        calls.push(call);
        events.push(`${device} run`);
        return { ...outcomeOf(script(call) ?? 1e6, job, request), output: '' };
      },
      close: async () => void events.push(`${device} close`),
    }),
  };
  return { ...backend, calls, events };
}
