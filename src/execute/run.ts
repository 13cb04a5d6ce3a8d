import { bindCase } from '../plan/bind.js';
import type { Case } from '../plan/case.js';
import { listCases, type Plan } from '../plan/plan.js';
import { shardOf } from '../plan/shard.js';
import type { DeviceFacts } from '../protocol/device.js';
import { InputError } from '../protocol/errors.js';
import type { CaseResult, Results } from '../results/format.js';
import { Campaign, type CampaignOptions, MAX_STORED_SAMPLES } from './campaign.js';
import { Forecast } from './forecast.js';
import type { Progress } from './measurer.js';

export interface RunProgress extends Progress {
  /** The share of the whole run that is done, from 0 to 1. */
  done: number;
  /** How many cases there are on each device. */
  cases: number;
  /** Nanoseconds, by a guess. */
  left?: number;
}

export interface RunOptions extends Omit<CampaignOptions, 'onProgress'> {
  onProgress?: (progress: RunProgress) => void;
}

/** The fewest samples that the cases take. The plan knows it, unless a benchmark depends on the device. */
function leastSamples(plan: Plan, cases: Case[], device: DeviceFacts): number {
  if (plan.open.size === 0) return plan.leastSamples;
  return cases.reduce((total, each) => {
    const { bound, skipped } = bindCase(each, plan.files, device);
    return total + (bound && !skipped ? bound.settings.iterations.min : 0);
  }, 0);
}

/** Runs every case of a plan, on one device after another. An abort gives the results so far. */
export async function runPlan(plan: Plan, options: RunOptions = {}): Promise<Results> {
  const all = listCases(plan);
  let finished = 0;
  const onProgress = (progress: Progress): void => {
    const { round, rounds, result } = progress;
    finished += (result ? rounds - round + 1 : 1) / rounds;
    const done = Math.min(1, finished / (cases.length * devices.length));
    const left = forecast.after(progress, performance.now() * 1e6);
    options.onProgress?.({ ...progress, done, left, cases: cases.length });
  };
  const campaign = await Campaign.prepare(plan, { command: 'run' }, { ...options, onProgress });
  const { devices, record } = campaign;
  const cases = record.shard ? shardOf(all, record.shard) : all;

  // The limit is on all the cases even in a shard, since shards end in one file.
  const least = devices.reduce((total, { facts }) => total + leastSamples(plan, all, facts), 0);
  if (least > MAX_STORED_SAMPLES) {
    throw new InputError(
      `the run would store ${least} samples, and the limit is ${MAX_STORED_SAMPLES}\n  hint: lower \`iterations\`, use \`batch\`, or run the suite in parts with --filter or --set`,
    );
  }
  const sampleLimit = Math.floor(MAX_STORED_SAMPLES / (all.length * devices.length));
  campaign.begin(cases);
  finished = campaign.ledger.progress(record.rounds);
  const { begun } = campaign.ledger;
  const forecast = new Forecast(cases.length * devices.length - begun, (begun - finished) * record.rounds);

  const results: CaseResult[][] = [];
  try {
    for (const device of devices) {
      results.push(
        await campaign.onDevice(device, sampleLimit, (measurer) =>
          measurer.measure(cases, { rounds: record.rounds }),
        ),
      );
    }
  } finally {
    campaign.ledger.close();
  }
  return campaign.results(results.flat());
}
