import type { Term } from '../../expression/compiler/term.js';
import { operandOf, resultOf } from '../../expression/evaluate.js';
import { fail } from '../../protocol/diagnostic.js';
import { typeName } from '../../protocol/element.js';
import type { Expression } from '../../protocol/expression.js';
import { type Argument, type BufferPlan, type Launch, onHost, type Scalar } from '../../protocol/job.js';
import { unevenGroups } from '../../protocol/rules.js';
import type { DeviceFacts } from '../../stored/device.js';
import type { ArgumentSpec, LaunchSpec } from '../../suite/model.js';
import { allKnown, type Binder } from '../bind/binder.js';
import { bindScalar } from '../fills/index.js';

export type BufferPlans = Map<string, BufferPlan | undefined>;

function bindPlain(binder: Binder, expression: Expression, plans: BufferPlans): Argument | undefined {
  const { at } = expression;
  const operand = operandOf(expression, binder.scope, 'argument');
  if (operand.kind !== 'buffer') {
    const value = resultOf(operand as Term, expression) as Scalar | undefined;
    return value === undefined ? undefined : { at, kind: 'number', value };
  }
  const plan = operand.undecided ? undefined : plans.get(operand.name);
  if (plan && onHost(plan.memory)) {
    fail(
      at,
      `\`${plan.name}\` is in ${plan.memory} memory, which kernels cannot reach`,
      'copy it to a device buffer, or use `memory: shared`',
    );
  }
  return plan && { at, kind: 'buffer', name: plan.name };
}

function bindArgument(binder: Binder, spec: ArgumentSpec, plans: BufferPlans): Argument | undefined {
  switch (spec.kind) {
    case 'plain':
      return bindPlain(binder, spec.value, plans);
    case 'local': {
      const bytes = binder.whole(spec.bytes, 'a size of local memory', 1);
      return bytes === undefined ? undefined : { at: spec.bytes.at, kind: 'local', bytes };
    }
    case 'typed': {
      const { at } = spec.type;
      const type = binder.type(spec.type);
      const values = allKnown(spec.values.map((value) => bindScalar(binder, value, type?.scalar)));
      if (!type || !values) return undefined;
      if (values.length !== 1 && values.length !== type.width)
        fail(at, `a ${typeName(type)} takes one value or ${type.width}, but is given ${values.length}`);
      return {
        at,
        kind: 'typed',
        type,
        values: values.length === 1 ? Array(type.width).fill(values[0]) : values,
      };
    }
    case 'sampler': {
      const normalized = binder.condition(spec.normalized, false);
      const addressing = binder.choice(spec.addressing, [
        'clamp-to-edge',
        'none',
        'clamp',
        'repeat',
        'mirrored-repeat',
      ]);
      const filter = binder.choice(spec.filter, ['nearest', 'linear']);
      if (normalized === undefined || !addressing || !filter) return undefined;
      if (!normalized && addressing.endsWith('repeat'))
        fail(spec.at, `\`${addressing}\` works only on normalized coordinates`, 'add `normalized: true`');
      return { at: spec.at, kind: 'sampler', sampler: { normalized, addressing, filter } };
    }
  }
}

export function bindLaunch(
  binder: Binder,
  spec: LaunchSpec,
  plans: BufferPlans,
): Omit<Launch, 'program' | 'indices'> | undefined {
  const sizes = (expressions: Expression[] | undefined, what: string, least: number): number[] | undefined =>
    allKnown((expressions ?? []).map((size) => binder.whole(size, what, least)));
  const kernel = binder.text(spec.kernel);
  const args = allKnown(
    (spec.args ?? []).map((argument) => binder.attempt(() => bindArgument(binder, argument, plans))),
  );
  const [global, local, offset] = [
    sizes(spec.global, 'a global size', 1),
    sizes(spec.local, 'a local size', 0),
    sizes(spec.offset, 'an offset', 0),
  ];
  return binder.attempt(() => {
    const chosen = local?.some((size) => size > 0);
    for (const [key, given] of [
      ['local', chosen ? spec.local : undefined],
      ['offset', spec.offset],
    ] as const) {
      if (given?.[0] && global && given.length !== global.length)
        fail(given[0].at, `\`${key}\` has ${given.length} dimensions, but \`global\` has ${global.length}`);
    }
    if (chosen && local?.includes(0) && spec.local?.[0])
      fail(spec.local[0].at, `the local size ${local.join('×')} is 0 in only some dimensions`);
    if (kernel === undefined || !args || !global?.length || !local || !offset) return undefined;
    return {
      kind: 'launch',
      kernel,
      args: spec.args && args,
      global,
      local: chosen ? local : undefined,
      offset: spec.offset && offset,
    };
  });
}

/** Why a launch cannot run, as far as that is known without a build. */
export function launchObstacle(launch: Launch, device: DeviceFacts | undefined): string | undefined {
  const { local } = launch;
  if (!local || !device) return unevenGroups(launch);
  if (local.reduce((a, b) => a * b) > device.maxWorkGroupSize) {
    return `a work-group of ${local.join('×')} is over the device's limit of ${device.maxWorkGroupSize} items`;
  }
  if (local.some((size, dimension) => size > (device.maxWorkItemSizes[dimension] ?? 1))) {
    return `a work-group of ${local.join('×')} is over the device's work-item limits, ${device.maxWorkItemSizes.join('×')}`;
  }
  return unevenGroups(launch);
}
