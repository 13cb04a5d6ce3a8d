import { requireWhole } from '../../../core/expression/buffer.js';
import type { Term } from '../../../core/expression/compiler/term.js';
import { operandOf, resultOf } from '../../../core/expression/evaluate.js';
import type { Argument } from '../../../core/protocol/arguments.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import type { Scalar } from '../../../core/protocol/expression.js';
import { onHost } from '../../../core/protocol/job.js';
import type { PlainSpec } from '../../suite/arguments/plain.js';
import type { Binder } from '../bind/binder.js';
import type { BufferPlans } from '../bind/views.js';

export function bind(
  { value: expression }: PlainSpec,
  binder: Binder,
  plans: BufferPlans,
): Argument | undefined {
  const { at } = expression;
  const operand = operandOf(expression, binder.scope, 'argument');
  if (operand.kind !== 'buffer') {
    const value = resultOf(operand as Term, expression) as Scalar | undefined;
    return value === undefined ? undefined : { at, kind: 'number', value };
  }
  requireWhole(operand, expression);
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
