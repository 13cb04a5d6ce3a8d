import { sourcesOf } from '../core/protocol/fills.js';
import { type BufferPlan, type Job, STAGES, type Stage } from '../core/protocol/job.js';
import type { RoundRequest } from '../core/protocol/messages.js';
import { effects, type Step, type Usage, usageOf } from '../core/protocol/steps/index.js';
import type { CaseFacts } from '../core/stored/facts.js';
import { NO_EVENT_TIME } from '../core/stored/measurement.js';
import type { BuiltJob } from './built-job.js';
import type { FillContext } from './fills/context.js';
import { Allocations } from './memory/allocations.js';
import { ContentsTracker } from './memory/contents-tracker.js';
import { Guards } from './memory/guard.js';
import { StartingContents } from './memory/starting-contents.js';
import type { Command, Queue } from './opencl/queue.js';
import type { Session } from './session.js';
import { type CommandContext, lastingCommand } from './steps/context.js';
import { IterationCounter } from './steps/iteration-counter.js';
import { type Sample, stopwatch } from './timing/stopwatch.js';

/** These buffers and those that their fills read, in the order declared. */
function withSources({ buffers }: Job, wanted: string[]): BufferPlan[] {
  const names = new Set(wanted);
  for (const { name, fill } of buffers.toReversed()) {
    if (names.has(name)) for (const source of sourcesOf(fill)) names.add(source);
  }
  return buffers.filter(({ name }) => names.has(name));
}

export function buffersInUse(job: Job): BufferPlan[] {
  const read = job.checks.flatMap(({ reads }) => reads.map(({ name }) => name));
  return withSources(job, [...usageOf(...STAGES.map((stage) => job[stage])).uses, ...read]);
}

/** A case on its device for the length of one round: its steps, its buffers, and the facts found so far. */
export class OpenCase implements FillContext {
  readonly session: Session;
  readonly job: Job;
  readonly request: RoundRequest;
  readonly queue: Queue;
  readonly usage: Record<Stage, Usage>;
  readonly memory: Allocations;
  readonly guards: Guards;
  readonly checksums: ContentsTracker;
  readonly start: StartingContents;
  readonly iterations = new IterationCounter();
  /** Whatever is set here reaches the journal, the results and the reports. */
  readonly facts: CaseFacts = {};
  /** The buffers that may no longer have their starting contents. */
  readonly dirty = new Set<string>();
  /** Whether the buffers that `reference` writes hold its results for the starting contents. */
  hasReference = false;
  derived: FillContext['derived'];
  readonly #steps: BuiltJob['steps'];
  readonly #prepared: BuiltJob['prepared'];
  #sample: (() => Sample) | undefined;

  constructor(session: Session, { job, steps, prepared }: BuiltJob, request: RoundRequest) {
    this.session = session;
    this.job = job;
    this.request = request;
    this.queue = session.queues[job.timer];
    this.usage = Object.fromEntries(STAGES.map((stage) => [stage, usageOf(job[stage])])) as Record<
      Stage,
      Usage
    >;
    this.memory = new Allocations(session, this.queue, job.buffers, !request.bare);
    this.guards = new Guards(this.queue);
    this.checksums = new ContentsTracker(this);
    this.start = new StartingContents(this, this.checksums);
    this.#steps = steps;
    this.#prepared = prepared;
  }

  /**
   * Allocates the buffers, and gives them their starting contents. A later round seldom needs those that
   * only the checks use, so it leaves their fills until then, unless they are computed from other buffers.
   */
  begin(): void {
    const { job, usage, memory } = this;
    const plans = buffersInUse(job);
    memory.acquire(plans);
    const computed = plans.filter(({ fill }) => sourcesOf(fill).length > 0).map(({ name }) => name);
    const needed = this.request.validate
      ? plans
      : withSources(job, [...usage.setup.uses, ...usage.run.uses, ...computed]);
    this.guards.writeAll(memory);
    const names = needed.map(({ name }) => name);
    this.start.skipFill(names.filter((name) => this.#isOverwritten(name)));
    this.start.fill(names);
    this.start.setUp(() => this.perform('setup'));
    this.dirty.clear();
  }

  /** Whether a round can do without a buffer's poison, since a copy or a fill in `run` replaces all of it. */
  #isOverwritten(name: string): boolean {
    const { request, usage, start, memory } = this;
    const unread = [usage.setup.uses, usage.run.inputs].every((names) => !names.has(name));
    const replaced = unread && usage.run.launches.length === 0 && usage.run.replaces.has(name);
    return !request.validate && replaced && start.isPoison(name) && memory.get(name).reused === true;
  }

  #commandContext(checked: boolean): CommandContext {
    const { session, job, request, queue, memory, guards, iterations } = this;
    return { session, job, request, queue, memory, guards, iterations, checked };
  }

  /** Notes that these buffers may have changed. */
  touch(names: Iterable<string>): void {
    this.checksums.forget(names);
    for (const name of names) this.dirty.add(name);
  }

  /** Runs the steps of a stage once, untimed, and waits. */
  perform(stage: Stage): void {
    if (this.#steps[stage].length === 0) return;
    const context = this.#commandContext(true);
    for (const step of this.#steps[stage]) step.command(context)();
    this.queue.finish();
    this.touch(this.usage[stage].writes);
  }

  /** Likewise for one step, which may stand inside another. */
  performStep(step: Step): void {
    this.#prepared.get(step)?.command(this.#commandContext(true))();
    this.queue.finish();
    this.touch(effects(step).writes);
  }

  /** One run, and its time in nanoseconds. */
  timeRun(): number {
    const { timer, run } = this.job;
    const names = run.map(({ name }) => name);
    this.#sample ??= stopwatch(timer, { queue: this.queue, commands: this.timedCommands(), names, batch: 1 });
    const { host, [timer]: time = host } = this.#sample();
    this.touch([...this.usage.run.writes, ...this.dirty]);
    return time === NO_EVENT_TIME ? host : time;
  }

  /** The commands of `run`, for timing. */
  timedCommands(queue: Queue = this.queue): Command[] {
    const context = { ...this.#commandContext(false), queue };
    return this.#steps.run.map((step) => lastingCommand(step, context));
  }

  requireGuardsIntact(): void {
    this.guards.requireIntact(this.memory);
  }

  /** `intact` says that the case went well, so that the buffers that it did not change can serve the next. */
  close(intact: boolean): void {
    const { start, dirty } = this;
    this.memory.release((allocation) => {
      const { name } = allocation.plan;
      if (!intact || dirty.has(name)) return undefined;
      return start.isFilled(name) ? start.nameOf(allocation) : allocation.holds;
    });
    start.release();
  }
}

/** Closes the case, and opens it again for `work` with other fills or checks. */
export type Reopen = <T>(changes: Partial<Pick<Job, 'buffers' | 'checks'>>, work: (open: OpenCase) => T) => T;
