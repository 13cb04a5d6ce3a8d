import type { Job } from '../../core/protocol/job.js';
import type { Step } from '../../core/protocol/steps/index.js';
import type { FillContext } from '../fills/context.js';
import type { Guards } from '../memory/guard.js';
import type { EventSlot } from '../opencl/event.js';
import type { Command } from '../opencl/queue.js';
import type { Session } from '../session.js';
import type { IterationCounter } from './iteration-counter.js';

/** What a step is given before the case has any buffers. */
export interface BuildContext {
  session: Session;
  job: Job;
  /** Registers work for when the case ends, such as releasing a kernel. */
  onRelease(release: () => void): void;
  /** Prepares a step that stands inside this one. */
  prepare(step: Step): PreparedStep;
}

/** What a step's command is made from. It goes into `queue`, which need not be the same for every step. */
export interface CommandContext extends FillContext {
  guards: Guards;
  /** Set for a run that is checked and not timed, which can afford extra work. */
  checked: boolean;
  iterations: IterationCounter;
}

export interface PreparedStep {
  /** The step, with what only the build could tell. */
  step: Step;
  /** For the buffers as they are allocated now. */
  command(context: CommandContext): Command;
}

/** A step's command, for use again and again. It is made anew where a buffer has been allocated again. */
export function lastingCommand(step: PreparedStep, context: CommandContext): Command {
  const { memory } = context;
  let command = step.command(context);
  let { generation } = memory;
  const lasting: Command = (event) => {
    if (generation !== memory.generation) command = step.command(context);
    generation = memory.generation;
    command(event);
  };
  lasting.wantsEvent = command.wantsEvent;
  return lasting;
}

/** A command inside another step's, which may give its event to that step's. */
export interface InnerCommand {
  command: Command;
  /** Absent for a command that is part of the outer step's own work. */
  step?: Step;
}

export function innerCommands(steps: PreparedStep[], context: CommandContext): InnerCommand[] {
  return steps.map((each) => ({ command: lastingCommand(each, context), step: each.step }));
}

export function isTimedApart({ command, step }: InnerCommand): boolean {
  return Boolean(step?.name || command.wantsEvent);
}

/** Enqueues one of a list. Only the first and the last, and those that are timed apart, pay for an event. */
export function enqueueInner(list: InnerCommand[], place: number, event: EventSlot | undefined): void {
  const inner = list[place] as InnerCommand;
  const observed = place === 0 || place === list.length - 1 || isTimedApart(inner) || event?.thorough;
  inner.command(observed ? event?.part(inner.step?.name, inner.step) : undefined);
}
