import type { Resource } from '../../opencl/context.js';
import { hasCode } from '../../opencl/errors.js';
import type { Kernel } from '../../opencl/program.js';
import type { Command } from '../../opencl/queue.js';
import { fail } from '../../protocol/diagnostic.js';
import { typeName } from '../../protocol/element.js';
import type { Argument } from '../../protocol/job.js';
import { unevenGroups } from '../../protocol/rules.js';
import type { LaunchStep } from '../arguments/index.js';
import { skip } from '../case-failure.js';
import type { Buffers } from '../memory/buffers.js';
import { encode, pageOf } from '../memory/pages.js';
import type { Built } from '../programs/program-cache.js';
import type { Session } from '../session.js';

/** A launch with a kernel object of its own, so that no argument is set in the timed region. */
export class PreparedLaunch {
  readonly #step: LaunchStep;
  readonly #kernel: Kernel;
  readonly #built: Built;
  readonly #session: Session;
  readonly #samplers: Resource[] = [];
  #local: number[] | undefined;

  constructor(step: LaunchStep, built: Built, session: Session) {
    this.#step = step;
    this.#built = built;
    this.#session = session;
    this.#kernel = built.program.createKernel(step.kernel);
  }

  /** Sets all arguments but the buffers, and skips the case if the kernel cannot be launched as asked. */
  prepare(): void {
    const { args = [], kernel: name, global, local } = this.#step;
    const required = this.#kernel.requiredGroup();
    if (
      required?.some(
        (size, dimension) => size !== (dimension < global.length ? (local?.[dimension] ?? size) : 1),
      )
    ) {
      skip(
        `\`${name}\` requires work-groups of ${required.join('×')}, which a ${local ? `local size of ${local.join('×')}` : `${global.length}D launch`} does not give`,
      );
    }
    this.#local = local ?? required?.slice(0, global.length);
    const uneven = unevenGroups({ global, local: this.#local });
    if (uneven) skip(uneven);

    // Asked before the arguments are set, since drivers differ in whether they count those.
    const bytes = args.reduce(
      (total, arg) => total + (arg.kind === 'local' ? arg.bytes : 0),
      this.#kernel.localMemory(),
    );
    const { localMemory } = this.#session.facts;
    if (bytes > localMemory)
      skip(`\`${name}\` needs ${bytes} bytes of local memory, and the device has ${localMemory}`);
    for (const [index, argument] of args.entries()) this.#set(index, argument);
  }

  #set(index: number, argument: Argument): void {
    if (argument.kind === 'local') this.#kernel.setLocal(index, argument.bytes);
    if (argument.kind === 'sampler') {
      if (!this.#session.facts.images)
        skip('the kernel takes a sampler, and the device has no image support');
      const sampler = this.#session.context.createSampler(argument.sampler);
      this.#samplers.push(sampler);
      this.#kernel.setResource(index, sampler);
    }
    if (argument.kind !== 'typed') return;
    try {
      this.#kernel.setValue(index, encode(pageOf(argument.type.scalar, argument.values), argument.type));
    } catch (error) {
      if (!hasCode(error, 'CL_INVALID_ARG_SIZE')) throw error;
      const name = this.#built.kernels.get(this.#step.kernel)?.parameters?.[index]?.name ?? index + 1;
      fail(
        argument.at,
        `parameter \`${name}\` of \`${this.#step.kernel}\` does not have the size of a ${typeName(argument.type)}`,
      );
    }
  }

  /** Sets the buffers as they are now. With `explained`, a launch that the kernel's limits refuse skips the case. */
  command(buffers: Buffers, explained: boolean): Command {
    const { args = [], global, offset } = this.#step;
    for (const [index, argument] of args.entries()) {
      const storage = argument.kind === 'buffer' ? buffers.storage(argument.name) : undefined;
      if (storage && storage.kind !== 'host') this.#kernel.setResource(index, storage.resource);
    }
    const launch = buffers.queue.launch(this.#kernel, { global, offset, local: this.#local });
    return explained ? () => this.#attempt(launch) : launch;
  }

  // The kernel's reported limit is not trusted, since larger groups often run: the launch decides.
  #attempt(launch: Command): void {
    try {
      launch();
    } catch (error) {
      const largest = this.#kernel.largestGroup();
      const items = this.#local?.reduce((a, b) => a * b) ?? 0;
      if (
        hasCode(error, 'CL_INVALID_WORK_GROUP_SIZE', 'CL_INVALID_WORK_ITEM_SIZE') ||
        (hasCode(error, 'CL_OUT_OF_RESOURCES') && items > largest)
      ) {
        skip(
          `\`${this.#step.kernel}\` cannot run in work-groups of ${this.#local?.join('×') ?? "the driver's choice"} (${error.code}); its reported limit is ${largest} items`,
        );
      }
      throw error;
    }
  }

  release(): void {
    this.#kernel.release();
    for (const sampler of this.#samplers) sampler.release();
  }
}
