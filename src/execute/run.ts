import { listCases, type Plan } from '../plan/plan.js';
import { InputError } from '../protocol/errors.js';
import type { CaseResult, Results } from '../results/format.js';
import { Campaign, type CampaignOptions, MAX_STORED_SAMPLES } from './campaign.js';
import type { Progress } from './measurer.js';

export interface RunProgress extends Progress {
  /** The share of the whole run that is done, from 0 to 1. */
  done: number;
  /** How many cases there are on each device. */
  cases: number;
}

export interface RunOptions extends Omit<CampaignOptions, 'onProgress'> {
  onProgress?: (progress: RunProgress) => void;
}

/** Runs every case of a plan, on one device after another. An abort gives the results so far. */
export async function runPlan(plan: Plan, options: RunOptions = {}): Promise<Results> {
  const cases = listCases(plan);
  let finished = 0;
  const onProgress = (progress: Progress): void => {
    const { round, rounds, result } = progress;
    finished += (result ? rounds - round + 1 : 1) / rounds;
    options.onProgress?.({ ...progress, done: Math.min(1, finished / total), cases: cases.length });
  };
  const campaign = await Campaign.prepare(plan, { command: 'run' }, { ...options, onProgress });
  const { devices, record } = campaign;
  const total = cases.length * devices.length;
  const least = (plan.leastSamples / plan.count) * total;
  if (least > MAX_STORED_SAMPLES) {
    throw new InputError(
      `the run would store ${Math.round(least)} samples, and the limit is ${MAX_STORED_SAMPLES}\n  hint: lower \`iterations\`, use \`batch\`, or run the suite in parts`,
    );
  }
  campaign.begin(cases);
  finished = campaign.ledger.progress(record.rounds);

  const results: CaseResult[][] = [];
  try {
    for (const device of devices) {
      results.push(
        await campaign.onDevice(device, Math.floor(MAX_STORED_SAMPLES / total), (measurer) =>
          measurer.measure(cases, { rounds: record.rounds }),
        ),
      );
    }
  } finally {
    campaign.ledger.close();
  }
  return campaign.results(results.flat());
}
