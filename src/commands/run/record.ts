// A run on this machine or on hosts, from its suites or its journal to the results and reports in its folder.

import type { Results } from '../../core/stored/results.js';
import { LOCAL } from '../../pipeline/devices/machine.js';
import { type RunOptions, runPlan } from '../../pipeline/execute/run.js';
import { preparing } from '../../pipeline/execute/runner.js';
import { Timings } from '../../pipeline/execute/timings.js';
import type { Plan } from '../../pipeline/plan/plan.js';
import { RESUME_HINT } from '../../pipeline/results/folder.js';
import { hasJournal, readJournal } from '../../pipeline/results/journal.js';
import { explain } from '../explain/explain.js';
import { type ProbeOptions, withKeptLimits } from '../explain/limits.js';
import { findSimulator } from '../explain/simulator.js';
import { type HostOptions, withHosts } from '../hosts/backend.js';
import type { Watched } from './changes.js';
import { planOf, type RunRequest, startFolder } from './request.js';
import { type StoredRun, storeRun } from './store.js';

export interface LocalRequest
  extends RunRequest,
    HostOptions,
    Watched,
    Omit<RunOptions, 'resume' | 'folder' | 'meanwhile' | 'inspect'> {}

function missingEnergy({ devices, cases }: Results): string[] {
  return devices.flatMap(({ id, name }) => {
    const own = cases.filter((result) => result.status === 'ok').filter(({ device }) => device === id);
    return own.length > 0 && own.every(({ energy }) => !energy)
      ? `${name} does not tell its energy; only NVIDIA cards do, through NVML`
      : [];
  });
}

/** Plans the suites, has `measure` run the plan with a journal, and stores what it gives. */
export async function recordRun<T extends { results: Results }>(
  suites: string[],
  request: LocalRequest,
  measure: (plan: Plan, options: RunOptions) => Promise<T>,
): Promise<T & StoredRun> {
  const { resume: earlier, timings = new Timings() } = request;
  const resume =
    earlier && (suites.length === 0 || hasJournal(earlier))
      ? await preparing(request, () => readJournal(earlier))
      : undefined;
  const plan = await timings.during('start-up', () => planOf(suites, request, resume?.header.order));
  let started: string | undefined;
  const folder = (): string => (started ??= startFolder(plan, request));
  // The parent has nothing to do while a device starts, and then loads what the reports will need.
  const meanwhile = async (): Promise<void> => void (await import('../../pipeline/report/write.js'));
  const options = { ...request, resume, folder, timings, meanwhile };
  const measured = await withHosts(
    options,
    async (backend) => {
      const narrow = await request.changes?.narrowing([plan], backend);
      return measure(narrow?.(plan) ?? plan, { ...options, backend });
    },
    resume?.header.devices,
  );
  const stored = await timings.during('reports', () =>
    storeRun(withKeptLimits(measured.results), folder(), request, RESUME_HINT),
  );
  if (plan.selection.energy)
    for (const problem of missingEnergy(stored.results)) request.onProblem?.(problem);
  return { ...measured, ...stored };
}

export function runSuites(suites: string[], request: LocalRequest): Promise<StoredRun> {
  return recordRun(suites, request, async (plan, options) => ({ results: await runPlan(plan, options) }));
}

export interface ExplainRequest extends LocalRequest, ProbeOptions {
  /** A folder for the kernels' programs. */
  assembly?: string;
  /** Whether to read an NVIDIA card's counters. */
  counters?: boolean;
}

/** Measures every case, and says what bounds it and what to try. */
export async function explainPlan(
  plan: Plan,
  options: RunOptions & Omit<ExplainRequest, keyof RunOptions>,
): Promise<Results> {
  const { on, assembly, counters } = options;
  // A host builds a simulator of its own.
  const simulator =
    !on?.length || on.includes(LOCAL)
      ? findSimulator()
      : { missing: 'it is built only for the devices of this machine' };
  const inspect = { assembly, counters: counters ? 'counters' : undefined, simulator };
  const results = await runPlan(plan, { ...options, inspect });
  let unfinished = false;
  const onUnfinished = (): void => {
    unfinished = true;
  };
  const explained = await explain(results, plan, { ...options, onUnfinished });
  if (unfinished && explained.run) explained.run.complete = false;
  return explained;
}

export function explainSuites(suites: string[], request: ExplainRequest): Promise<StoredRun> {
  return recordRun(suites, request, async (plan, options) => ({ results: await explainPlan(plan, options) }));
}
