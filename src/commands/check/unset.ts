// Finds reads of local and private memory that nothing has set. Oclgrind can trace unset values, but it also reports
// harmless copies of them, and crashes on some kernels. So an experiment decides, and the trace only gives the lines:
// there is a fault if the result changes with what that memory holds at the start.

import { layoutOf } from '../../core/protocol/element.js';
import { type Job, launchesOf } from '../../core/protocol/job.js';
import type { Launch } from '../../core/protocol/steps/launch.js';
import { unoptimized } from './edited.js';
import { type Fault, itemsOf, lineOf, placesIn } from './faults.js';
import type { Place, Report } from './oclgrind-log.js';
import { type Manner, obstacleOf, type Simulation, type Simulator } from './simulator.js';
import { bodiesOf } from './source-text.js';
import { startingWith } from './starting-memory.js';

/** Bytes of 0xff make NaNs, which survive a product with zero, and 0x7b large numbers, which survive a maximum. */
const DIRT = [0xff, 0x7b];
/** A run that takes this many times as long as it does on zeros is in an endless loop. */
const ENDLESS = 5;

/** What the checks say. Without checks it is the outputs, but for scratch and for types whose padding may hold anything. */
function resultOf({ outcome }: Simulation, { checks, buffers }: Job): string {
  if (outcome.status !== 'ok') return outcome.message;
  const outputs = buffers.filter(({ scratch, type }) => !scratch && !type.struct && !layoutOf(type).padding);
  const left = outcome.validation?.buffers?.filter(({ name }) => outputs.some((plan) => plan.name === name));
  return checks.length > 0 ? '' : JSON.stringify(left?.map(({ hash }) => hash));
}

function except(uses: Report[], others: Report[]): Report[] {
  const lines = new Set(placesIn(others).map(lineOf));
  return uses.filter((use) => placesIn([use]).some((place) => !lines.has(lineOf(place))));
}

function isChoice({ heading, accesses }: Report): boolean {
  return heading.includes('address used') || /^\s*(br|switch) /.test(accesses[0]?.instruction ?? '');
}

function faultOf(uses: Report[]): Fault {
  const [first] = uses;
  return {
    message: `the result depends on uninitialized memory${first ? '' : ', at a line that Oclgrind cannot tell'}`,
    hint: 'local memory and variables start with any value: set them before they are read, with a barrier after setting local memory',
    kernel: first?.kernel,
    places: placesIn(uses),
    items: first ? itemsOf(first) : [],
  };
}

export class UnsetMemory {
  readonly #job: Job;
  readonly #first: Simulation;
  readonly #simulator: Simulator;
  readonly #timeout: number;

  /** `first` is a run of the job as it is, and `timeout` is for each further run. */
  constructor(job: Job, first: Simulation, simulator: Simulator, timeout: number) {
    this.#job = job;
    this.#first = first;
    this.#simulator = simulator;
    this.#timeout = timeout;
  }

  /** True too where the first run does not tell. */
  readonly #hasLocal = ({ kernel }: Launch): boolean => {
    const { outcome } = this.#first;
    const own =
      (outcome.status === 'ok' && outcome.facts.kernels?.filter(({ name }) => name === kernel)) || [];
    return own.length === 0 || own.some(({ localMemory }) => localMemory > 0);
  };

  async #runOn(byte: number, groups: Manner['groups'], timeout = this.#timeout): Promise<Simulation> {
    const job = startingWith(byte, this.#job, this.#hasLocal);
    const manner = { watch: 'nothing', groups, timeout } as const;
    // The optimizer puts a value of its own for memory that it sees to be unset, which may be why the result is wrong.
    const optimized = this.#first.outcome.status === 'ok' && (await this.#simulator.run(job, manner));
    return optimized && !optimized.fatal ? optimized : this.#simulator.run(unoptimized(job), manner);
  }

  /** The trace is slow, and most faults show in every work-group. */
  async #trace(job: Job, groups: Manner['groups'] = 'outermost'): Promise<Report[]> {
    const { reports } = await this.#simulator.run(job, { watch: 'unset', groups, timeout: this.#timeout });
    return reports.filter(({ heading }) => /uninitialized/i.test(heading));
  }

  /** What the trace reports of this job is a false alarm. */
  get #cleared(): Job {
    return startingWith(0, this.#job, this.#hasLocal);
  }

  /** The uses of unset values, the earliest first. A false alarm may share its line with one, so they serve where nothing else is left. */
  async #uses(): Promise<Report[]> {
    let all: Report[] = [];
    for (const groups of ['outermost', 'serial'] as const) {
      all = await this.#trace(unoptimized(this.#job), groups);
      const own = all.length > 0 ? except(all, await this.#trace(unoptimized(this.#cleared), groups)) : [];
      if (own.length > 0) return own;
    }
    return all;
  }

  /** Gives the fault if there is one, or else why the experiment could not be made, if it could not. */
  async experiment(): Promise<{ fault?: Fault; obstacle?: string }> {
    const [job, first] = [this.#job, this.#first];
    const wasRight = first.outcome.status === 'ok';
    const withLocal = launchesOf(job).filter(this.#hasLocal);
    let cleared: Simulation | undefined;
    for (const byte of withLocal.length > 0 ? DIRT : DIRT.slice(0, 1)) {
      if (wasRight && resultOf(await this.#runOn(byte, 'parallel'), job) === resultOf(first, job)) continue;
      // The cause may be the order of the work-groups, or the edit. So the edit is run serially, and with zeros too.
      cleared ??= await this.#runOn(0, 'serial');
      if (obstacleOf(cleared)) return { obstacle: obstacleOf(cleared) };
      if (wasRight && cleared.outcome.status !== 'ok')
        return { obstacle: 'the result is wrong if local memory is cleared as each kernel begins' };
      const dirty = await this.#runOn(byte, 'serial', Math.max(this.#timeout, ENDLESS * cleared.took));
      if (obstacleOf(dirty) && dirty.outcome.status !== 'timeout') return { obstacle: obstacleOf(dirty) };
      if (resultOf(dirty, job) !== resultOf(cleared, job)) return { fault: faultOf(await this.#uses()) };
    }
    const missed = withLocal.find(({ kernel, program }) => bodiesOf(kernel, program.source).length === 0);
    return missed ? { obstacle: `\`${missed.kernel}\` is not defined in a file that \`source\` names` } : {};
  }

  /** Where a branch or an address follows from unset memory, with and without the optimizer. Some other contents may matter there. */
  async choices(): Promise<Place[]> {
    const suspected = (await this.#trace(this.#job)).filter(isChoice);
    if (suspected.length === 0) return [];
    const anyway = await this.#trace(this.#cleared);
    if (except(suspected, anyway).length === 0) return [];
    return placesIn(except((await this.#trace(unoptimized(this.#job))).filter(isChoice), anyway));
  }
}
