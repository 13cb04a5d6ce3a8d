import { NEEDS, unknown } from '../../../core/expression/compiler/term.js';
import { termOf } from '../../../core/expression/evaluate.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import { componentsOf } from '../../../core/protocol/element.js';
import type { Expression, Scalar } from '../../../core/protocol/expression.js';
import type { Formula } from '../../../core/protocol/fills.js';
import { type BufferPlan, onHost } from '../../../core/protocol/job.js';
import type { FillStep } from '../../../core/protocol/steps/fill.js';
import type { FillStepSpec } from '../../suite/steps/fill.js';
import type { Binder } from '../bind/binder.js';
import { bindFormula, bindScalar, readingScope } from '../bind/values.js';
import { bufferOf, type StepContext } from './context.js';

function bindConstant(
  binder: Binder,
  expression: Expression,
  { name, type }: BufferPlan,
): Scalar | undefined {
  const scope = readingScope(binder.scope).define('i', unknown('int', NEEDS.contents));
  if (termOf(expression, scope, 'number').needs & NEEDS.contents) {
    fail(
      expression.at,
      `\`${name}\` ${type.struct ? 'holds structs, for which' : 'is on the device, where'} a fill is a constant`,
      'fill a `memory: host` buffer and copy it, or use a kernel',
    );
  }
  const value = bindScalar(binder.within(scope), expression, type.struct ? 'double' : type.scalar);
  if (type.struct && value)
    fail(
      expression.at,
      `\`${name}\` holds structs, which a step fills only with 0`,
      'copy them from a buffer with a `fill`',
    );
  return value;
}

export function bind(spec: FillStepSpec, context: StepContext): FillStep[] | undefined {
  const { binder, indices, base } = context;
  const plan = bufferOf(spec.buffer, context);
  const value =
    plan && (!onHost(plan.memory) || plan.type.struct)
      ? bindConstant(binder, spec.with, plan)
      : bindFormula(
          binder,
          spec.with,
          { scalar: plan?.type.scalar, count: plan && componentsOf(plan) },
          indices,
        );
  if (!plan || value === undefined) return undefined;
  const zeros: Formula = { kind: 'formula', expression: { ...spec.with, text: '0' }, reads: [], indices: [] };
  return [
    {
      ...base,
      kind: 'fill',
      buffer: plan.name,
      with: plan.type.struct && onHost(plan.memory) ? zeros : value,
    },
  ];
}
