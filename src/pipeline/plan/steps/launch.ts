import { fail } from '../../../core/protocol/diagnostic.js';
import type { Expression } from '../../../core/protocol/expression.js';
import { type Launch, mayBeUneven, unevenGroups } from '../../../core/protocol/steps/launch.js';
import type { DeviceFacts } from '../../../core/stored/device.js';
import type { LaunchSpec } from '../../suite/steps/launch.js';
import { bindArgument } from '../arguments/index.js';
import { allKnown, type Binder } from '../bind/binder.js';
import { bindProgram } from '../bind/program.js';
import type { StepContext } from './context.js';
import { everyIndex } from './iterations.js';

function bindSizes(
  spec: LaunchSpec,
  binder: Binder,
): Pick<Launch, 'global' | 'local' | 'offset'> | undefined {
  const sizes = (expressions: Expression[] | undefined, what: string, least: number): number[] | undefined =>
    allKnown((expressions ?? []).map((size) => binder.whole(size, what, least)));
  const [global, local, offset] = [
    sizes(spec.global, spec.inGroups ? 'a number of groups' : 'a global size', 1),
    sizes(spec.local, 'a local size', spec.inGroups ? 1 : 0),
    sizes(spec.offset, 'an offset', 0),
  ];
  const chosen = local?.some((size) => size > 0);
  for (const [key, given] of [
    ['local', chosen ? spec.local : undefined],
    ['offset', spec.offset],
  ] as const) {
    if (given?.[0] && global && given.length !== global.length)
      fail(
        given[0].at,
        `\`${key}\` has ${given.length} dimensions, but \`${spec.inGroups ? 'groups' : 'global'}\` has ${global.length}`,
      );
  }
  if (chosen && local?.includes(0) && spec.local?.[0])
    fail(spec.local[0].at, `the local size ${local.join('×')} is 0 in only some dimensions`);
  if (!global?.length || !local || !offset) return undefined;
  if (spec.inGroups && !chosen) return undefined;
  const items = global.map((size, dimension) => size * (spec.inGroups ? (local[dimension] as number) : 1));
  if (items.some((size) => !Number.isSafeInteger(size)))
    fail(spec.at, 'this launch has more than 2^53 work-items');
  return { global: items, local: chosen ? local : undefined, offset: spec.offset && offset };
}

export function bind(spec: LaunchSpec, context: StepContext): Launch[] | undefined {
  const { binder, plans, programs, base } = context;
  const indices = spec.args ? [] : everyIndex(context);
  const bound = bindProgram(binder, spec.program, spec.at);
  const kernel = binder.text(spec.kernel);
  const args = allKnown((spec.args ?? []).map((argument) => bindArgument(argument, binder, plans)));
  const named = allKnown(
    (spec.named ?? []).map(({ name, at, argument }) => {
      const given = bindArgument(argument, binder, plans);
      return given && { name, at, argument: given };
    }),
  );
  const sizes = bindSizes(spec, binder);
  if (!bound || kernel === undefined || !args || !named || !sizes) return undefined;
  // Launches of one program share one object, so that its source is sent to the worker once.
  const program = programs.get(bound.plan.key) ?? bound;
  programs.set(bound.plan.key, program);
  return [
    {
      ...base,
      kind: 'launch',
      program: program.plan,
      kernel,
      args: spec.args && args,
      named: spec.named && named,
      indices,
      ...sizes,
    },
  ];
}

/** Why a launch cannot run, as far as that is known without a build. */
export function launchObstacle(launch: Launch, device: DeviceFacts): string | undefined {
  const { local } = launch;
  if (!local) return undefined;
  if (local.reduce((a, b) => a * b) > device.maxWorkGroupSize) {
    return `a work-group of ${local.join('×')} is over the device's limit of ${device.maxWorkGroupSize} items`;
  }
  if (local.some((size, dimension) => size > (device.maxWorkItemSizes[dimension] ?? 1))) {
    return `a work-group of ${local.join('×')} is over the device's work-item limits, ${device.maxWorkItemSizes.join('×')}`;
  }
  return mayBeUneven(launch) ? undefined : unevenGroups(launch);
}
