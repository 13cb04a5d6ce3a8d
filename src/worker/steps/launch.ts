// Each launch has a kernel object of its own, so that no argument is set in the timed region.

import { suggest } from '../../core/expression/fault.js';
import type { Argument } from '../../core/protocol/arguments.js';
import { fail } from '../../core/protocol/diagnostic.js';
import type { Signature } from '../../core/protocol/messages.js';
import { type Launch, mayBeUneven, unevenGroups } from '../../core/protocol/steps/launch.js';
import { kindOf } from '../arguments/index.js';
import type { Slot } from '../arguments/parameter.js';
import { resolveArguments } from '../arguments/resolve.js';
import { CaseFailure, skip } from '../case-failure.js';
import type { Resource } from '../opencl/context.js';
import { hasCode } from '../opencl/errors.js';
import type { Kernel } from '../opencl/program.js';
import type { Command } from '../opencl/queue.js';
import type { Built } from '../programs/program-cache.js';
import type { BuildContext, CommandContext, PreparedStep } from './context.js';

function signatureOf({ at, kernel }: Launch, { kernels }: Built): Signature {
  const signature = kernels.get(kernel);
  if (signature?.refusal) throw new CaseFailure(signature.refusal);
  if (signature) return signature;
  const names = [...kernels.keys()];
  return fail(
    at,
    `the source has no kernel \`${kernel}\``,
    suggest(kernel, names) ?? `it has ${names.join(', ') || 'none'}`,
  );
}

/** The launch's local size, or else the one that the kernel requires. Skips a case that cannot have it. */
function groupOf(step: Launch, kernel: Kernel): number[] | undefined {
  const { kernel: name, global, local } = step;
  const required = kernel.requiredGroup();
  if (
    required?.some(
      (size, dimension) => size !== (dimension < global.length ? (local?.[dimension] ?? size) : 1),
    )
  ) {
    skip(
      `\`${name}\` requires work-groups of ${required.join('×')}, which a ${local ? `local size of ${local.join('×')}` : `${global.length}D launch`} does not give`,
    );
  }
  const group = local ?? required?.slice(0, global.length);
  const uneven = unevenGroups({ global, local: group });
  return uneven && !mayBeUneven(step) ? skip(uneven) : group;
}

/** Call it before the arguments are set, since drivers differ in whether they count those. */
function skipUnlessLocalMemoryFits(name: string, kernel: Kernel, args: Argument[], room: number): void {
  const bytes = args.reduce(
    (total, arg) => total + (arg.kind === 'local' ? arg.bytes : 0),
    kernel.localMemory(),
  );
  if (bytes > room) skip(`\`${name}\` needs ${bytes} bytes of local memory, and the device has ${room}`);
}

/** Larger groups than a kernel's reported limit often run, so a case is skipped only if the launch is refused. */
function attempt(
  launch: Command,
  { kernel: name, global }: Launch,
  kernel: Kernel,
  group: number[] | undefined,
): void {
  try {
    launch();
  } catch (error) {
    const uneven = hasCode(error, 'CL_INVALID_WORK_GROUP_SIZE') && unevenGroups({ global, local: group });
    if (uneven) skip(`${uneven}, which the driver does not allow for \`${name}\``);
    const largest = kernel.largestGroup();
    const items = group?.reduce((a, b) => a * b) ?? 0;
    if (
      hasCode(error, 'CL_INVALID_WORK_GROUP_SIZE', 'CL_INVALID_WORK_ITEM_SIZE') ||
      (hasCode(error, 'CL_OUT_OF_RESOURCES') && items > largest)
    ) {
      skip(
        `\`${name}\` cannot run in work-groups of ${group?.join('×') ?? "the driver's choice"} (${error.code}); its reported limit is ${largest} items`,
      );
    }
    throw error;
  }
}

export function prepare(step: Launch, { session, job, onRelease }: BuildContext): PreparedStep {
  const { kernel: name, global, offset } = step;
  const built = session.programs.build(step.program);
  const signature = signatureOf(step, built);
  const args = resolveArguments(step, signature, job, session);
  const kernel = built.program.createKernel(name);
  const resources: Resource[] = [];
  onRelease(() => {
    for (const each of [kernel, ...resources]) each.release();
  });
  const local = groupOf(step, kernel);
  // A target may have more local memory than the device reports, and its assembler knows how much.
  if (!step.program.target) skipUnlessLocalMemoryFits(name, kernel, args, session.facts.localMemory);

  const slotOf = (index: number): Slot => {
    const parameter = signature.parameters?.[index];
    const label = `parameter \`${parameter?.name ?? index + 1}\` of \`${name}\``;
    return { kernel, index, label, parameter, session, program: step.program, resources };
  };
  for (const [index, argument] of args.entries()) kindOf(argument).set?.(argument, slotOf(index));
  const command = ({ queue, memory, checked }: CommandContext): Command => {
    for (const [index, argument] of args.entries())
      kindOf(argument).attach?.(argument, slotOf(index), memory);
    const launch = queue.launch(kernel, { global, offset, local });
    return checked ? () => attempt(launch, step, kernel, local) : launch;
  };
  return { step: { ...step, args, named: undefined }, command };
}
