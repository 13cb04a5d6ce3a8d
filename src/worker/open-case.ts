import type { PagedContents } from '../expression/scope.js';
import type { Command, Queue } from '../opencl/queue.js';
import { sourcesOf } from '../protocol/fills.js';
import type { BufferPlan, Job, Stage } from '../protocol/job.js';
import type { RoundRequest } from '../protocol/messages.js';
import { usageOf } from '../protocol/steps/index.js';
import type { CaseFacts } from '../stored/facts.js';
import type { BuiltJob } from './built-job.js';
import type { FillContext } from './fills/context.js';
import { Allocations } from './memory/allocations.js';
import { Guards } from './memory/guard.js';
import { mappedContents, storedContents } from './memory/paging.js';
import { StartingContents } from './memory/starting-contents.js';
import type { Session } from './session.js';
import type { CommandContext } from './steps/context.js';

/** The buffers that a round needs, in the order declared: those that it names, and those that their fills read. */
export function buffersInUse(job: Job, validating: boolean): BufferPlan[] {
  const names = usageOf(job.setup, job.run, ...(validating ? [job.reference, job.after] : [])).uses;
  for (const { name } of validating ? job.checks.flatMap(({ reads }) => reads) : []) names.add(name);
  for (const { name, fill } of job.buffers.toReversed()) {
    if (names.has(name)) for (const source of sourcesOf(fill)) names.add(source);
  }
  return job.buffers.filter(({ name }) => names.has(name));
}

/** A case on its device for the length of one round: its steps, its buffers, and the facts found so far. */
export class OpenCase implements FillContext {
  readonly session: Session;
  readonly job: Job;
  readonly request: RoundRequest;
  readonly queue: Queue;
  readonly memory: Allocations;
  readonly guards: Guards;
  readonly start: StartingContents;
  /** Whatever is set here reaches the journal, the results and the reports. */
  readonly facts: CaseFacts = {};
  readonly #steps: BuiltJob['steps'];

  constructor(session: Session, { job, steps }: BuiltJob, request: RoundRequest) {
    this.session = session;
    this.job = job;
    this.request = request;
    this.queue = session.queues[job.timer];
    this.memory = new Allocations(session, this.queue, job.buffers, !request.bare);
    this.guards = new Guards(this.queue);
    this.start = new StartingContents(this);
    this.#steps = steps;
  }

  /** Allocates the buffers, and gives them their starting contents. */
  begin(): void {
    const { validate } = this.request;
    this.memory.acquire(buffersInUse(this.job, validate));
    this.start.fill(!validate);
    for (const allocation of this.memory.all()) this.guards.write(allocation);
    this.perform('setup');
  }

  #commandContext(checked: boolean): CommandContext {
    const { session, job, request, queue, memory, guards } = this;
    return { session, job, request, queue, memory, guards, checked };
  }

  /** Runs the steps of a stage once, untimed, and waits. */
  perform(stage: Stage): void {
    const context = this.#commandContext(true);
    for (const step of this.#steps[stage]) step.command(context)();
    this.queue.finish();
  }

  /** The commands of `run`, for timing. One is made anew where a buffer has been allocated again. */
  timedCommands(): Command[] {
    const context = this.#commandContext(false);
    const { memory } = this;
    return this.#steps.run.map((step) => {
      let command = step.command(context);
      let { generation } = memory;
      return (event) => {
        if (generation !== memory.generation) command = step.command(context);
        generation = memory.generation;
        command(event);
      };
    });
  }

  requireGuardsIntact(): void {
    this.guards.requireIntact(this.memory.all());
  }

  /** A buffer as it is now, or with `old` as it started. A CPU device's is mapped until its `release`. */
  contents({ name, old }: { name: string; old: boolean }): PagedContents {
    const { plan, storage } = this.memory.get(name);
    const stored = old ? this.start.snapshotOf(name) : storage;
    if (!stored) return this.start.contents(name);
    const mapped = this.session.facts.type === 'cpu' && mappedContents(this.queue, stored, plan.type);
    return mapped || storedContents(this.queue, stored, plan.type);
  }

  /** `intact` says that the case went well, so that its read-only buffers still hold their fills. */
  close(intact: boolean): void {
    this.memory.release((allocation) => (intact ? this.start.lastingName(allocation) : undefined));
    this.start.release();
  }
}
