import { suggest } from '../../expression/fault.js';
import type { Command } from '../../opencl/queue.js';
import { fail } from '../../protocol/diagnostic.js';
import { type Job, programsOf, STAGES, type Step } from '../../protocol/job.js';
import { type LaunchStep, resolveArguments } from '../arguments/index.js';
import type { Buffers } from '../memory/buffers.js';
import { copyCommand, mappedCopyCommand } from '../memory/copy.js';
import type { Built } from '../programs/program-cache.js';
import type { Session } from '../session.js';
import { PreparedLaunch } from './launch.js';

/** A job's programs, built, and its steps as commands. */
export class Steps {
  /** With every argument explicit. */
  job: Job;
  readonly built = new Map<string, Built>();
  /** The buffers that `run` passes to parameters that kernels only read. */
  readonly inputs = new Set<string>();
  readonly #session: Session;
  readonly #launches = new Map<Step, PreparedLaunch>();

  constructor(session: Session, job: Job) {
    this.#session = session;
    this.job = job;
  }

  build(): void {
    for (const plan of programsOf(this.job)) this.built.set(plan.key, this.#session.programs.build(plan));
    const job = { ...this.job };
    for (const stage of STAGES)
      job[stage] = job[stage].map((step) =>
        step.kind === 'launch' ? this.#resolve(step, stage === 'run') : step,
      );
    this.job = job;
  }

  #resolve(written: LaunchStep, timed: boolean): LaunchStep {
    const built = this.built.get(written.program.key) as Built;
    const names = [...built.kernels.keys()];
    const signature =
      built.kernels.get(written.kernel) ??
      fail(
        written.at,
        `the source has no kernel \`${written.kernel}\``,
        suggest(written.kernel, names) ?? `it has ${names.join(', ') || 'none'}`,
      );
    const step = resolveArguments(written, signature, this.job);
    for (const [index, argument] of step.args?.entries() ?? []) {
      if (timed && argument.kind === 'buffer' && signature.parameters?.[index]?.readOnly)
        this.inputs.add(argument.name);
    }
    const launch = new PreparedLaunch(step, built, this.#session);
    this.#launches.set(step, launch);
    launch.prepare();
    return step;
  }

  #command(step: Step, buffers: Buffers, checked: boolean): Command {
    switch (step.kind) {
      case 'launch':
        return (this.#launches.get(step) as PreparedLaunch).command(buffers, checked);
      case 'copy':
        return (step.map ? mappedCopyCommand : copyCommand)(
          buffers.queue,
          buffers.storage(step.from),
          buffers.storage(step.to),
        );
      case 'fill':
        return buffers.fillCommand(step.buffer, step.with);
      case 'allocate':
        return () => {
          for (const name of step.buffers) buffers.reallocate(name, checked);
        };
    }
  }

  /** Runs steps once, untimed, and waits. */
  perform(steps: Step[], buffers: Buffers): void {
    for (const step of steps) this.#command(step, buffers, true)();
    buffers.queue.finish();
  }

  /** The commands of `run`, for timing. */
  timed(buffers: Buffers): Command[] {
    const reallocates = this.job.run.some(({ kind }) => kind === 'allocate');
    return this.job.run.map((step) => {
      let command = this.#command(step, buffers, false);
      if (!reallocates) return command;
      let { generation } = buffers;
      return (event) => {
        if (generation !== buffers.generation) command = this.#command(step, buffers, false);
        generation = buffers.generation;
        command(event);
      };
    });
  }

  release(): void {
    for (const launch of this.#launches.values()) launch.release();
  }
}
