import type { Command } from '../../opencl/queue.js';
import type { Job } from '../../protocol/job.js';
import type { Step } from '../../protocol/steps/index.js';
import type { FillContext } from '../fills/context.js';
import type { Guards } from '../memory/guard.js';
import type { Session } from '../session.js';

/** What a step is given before the case has any buffers. */
export interface BuildContext {
  session: Session;
  job: Job;
  /** Registers work for when the case ends, such as releasing a kernel. */
  onRelease(release: () => void): void;
}

/** What a step's command is made from. It goes into `queue`, which need not be the same for every step. */
export interface CommandContext extends FillContext {
  guards: Guards;
  /** Set for a run that is checked and not timed, which can afford extra work. */
  checked: boolean;
}

export interface PreparedStep {
  /** The step, with what only the build could tell. */
  step: Step;
  /** For the buffers as they are allocated now. */
  command(context: CommandContext): Command;
}
