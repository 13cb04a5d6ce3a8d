// All the simulator's runs of one case: the first, and the experiments that confirm or add to its findings.

import { type Job, programsOf } from '../../core/protocol/job.js';
import type { Task } from '../../pipeline/execute/task.js';
import { unoptimized, withOptions } from './edited.js';
import { type Fault, faultsOf, lineOf, placesIn } from './faults.js';
import { isRace } from './oclgrind-log.js';
import { confirmRaces } from './races.js';
import { type Manner, obstacleOf, type Simulation, type Simulator } from './simulator.js';
import { UnsetMemory } from './unset.js';

/** An experiment is unoptimized or serial, so it may take this many times as long as the first run, and a few seconds. */
const PATIENCE = { times: 20, least: 4e9 };

export interface Examination extends Pick<Simulation, 'outcome' | 'fatal'> {
  faults: Fault[];
  /** A race that could be neither confirmed nor cleared, and why. */
  doubt?: string;
  /** What is suspect but no fault. Finding it takes further runs. */
  warnings?(): Promise<string[]>;
}

/** Runs a job, or failing that a form of it that Oclgrind can build and run. */
async function firstRun(job: Job, simulator: Simulator, manner: Manner): Promise<[Job, Simulation]> {
  let run = await simulator.run(job, manner);
  // The optional features of OpenCL C 3.0 are all part of 2.0, and only there does Oclgrind's compiler have them.
  if (run.outcome.status === 'error' && programsOf(job).some(({ options }) => /-cl-std=CL3/i.test(options))) {
    job = withOptions(job, '-cl-std=CL2.0');
    run = await simulator.run(job, manner);
  }
  if (
    run.outcome.status === 'error' &&
    programsOf(job).some(({ options }) => /-cl-std=CLC\+\+/i.test(options))
  )
    return [job, { ...run, fatal: 'it does not build C++ for OpenCL' }];
  // The optimizer can produce instructions that Oclgrind cannot run, as for a rotation, but all is slower without it.
  // It also makes some that Oclgrind runs wrongly, as for a switch on two bits, so a wrong result must come again.
  const wrong = run.outcome.status === 'invalid' && run.reports.length === 0;
  if (!run.fatal && !wrong) return [job, run];
  const plain = await simulator.run(unoptimized(job), manner);
  return run.fatal || plain.outcome.status === 'ok' ? [unoptimized(job), plain] : [job, run];
}

/** `timeout` is for the first run, in nanoseconds. */
export async function examine(task: Task, simulator: Simulator, timeout: number): Promise<Examination> {
  const racesOnPurpose = task.settings.expect.includes('race');
  const [job, first] = await firstRun(task.job, simulator, {
    watch: racesOnPurpose ? 'accesses' : 'races',
    timeout,
  });
  const { outcome, fatal, reports, took } = first;
  const patience = Math.max(PATIENCE.least, outcome.status === 'timeout' ? timeout : PATIENCE.times * took);
  const suspected = reports.filter(isRace);
  const { races, obstacle } = await confirmRaces(job, suspected, simulator, patience);
  const found = {
    outcome,
    fatal,
    faults: faultsOf([...reports.filter((report) => !isRace(report)), ...races]),
  };
  if (obstacle) {
    const lines = placesIn(suspected).map(lineOf).join(' ');
    return {
      ...found,
      doubt: `the optimized kernel has a race at ${lines}, which a run without the optimizer could not confirm: ${obstacle}`,
    };
  }
  // After another fault, or a race that no check shows to be harmless, a changing result would prove nothing.
  const isSteady = !racesOnPurpose || (outcome.status === 'ok' && job.checks.length > 0);
  if (found.faults.length > 0 || obstacleOf(first) || !isSteady || programsOf(job).length === 0) return found;
  const unset = new UnsetMemory(job, first, simulator, patience);
  const { fault, obstacle: why } = await unset.experiment();
  if (fault) return { ...found, faults: [fault] };
  const warnings = async (): Promise<string[]> => [
    ...(why ? [`warning: reads of uninitialized memory may be missed, since ${why}`] : []),
    ...(await unset.choices()).map(
      (place) =>
        `${lineOf(place)}: warning: a branch or an address depends on uninitialized memory, which changed no result here`,
    ),
  ];
  return { ...found, warnings };
}
