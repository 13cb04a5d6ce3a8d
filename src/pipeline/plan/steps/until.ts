import { compile, contextFor } from '../../../core/expression/compiler/compile.js';
import { NEEDS } from '../../../core/expression/compiler/term.js';
import { refuseCostly, termOf } from '../../../core/expression/evaluate.js';
import { parse } from '../../../core/expression/syntax/parse.js';
import { namesIn } from '../../../core/expression/syntax/tree.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import { bytesOf } from '../../../core/protocol/element.js';
import type { Expression } from '../../../core/protocol/expression.js';
import type { Formula } from '../../../core/protocol/fills.js';
import { usageOf } from '../../../core/protocol/steps/index.js';
import type { Iteration, Until } from '../../../core/protocol/steps/until.js';
import { listNames } from '../../../core/protocol/wording.js';
import type { UntilSpec } from '../../suite/steps/until.js';
import { allKnown } from '../bind/binder.js';
import { readingScope } from '../bind/values.js';
import type { StepContext } from './context.js';
import { bindIterations } from './iterations.js';

/** Each iteration fetches whole buffers. Past this size, the fetch would be what is measured. */
const MOST_BYTES = 2 ** 20;

export function labelOf({ name, loops }: UntilSpec & { name?: string }): string {
  return name ?? loops[0]?.name ?? '';
}

function bindCondition(expression: Expression, { binder, plans, indices }: StepContext): Formula | undefined {
  const scope = readingScope(binder.scope);
  const term = termOf(expression, scope, 'condition');
  if (term.fault) throw term.fault;
  const context = contextFor(scope);
  compile(parse(expression), context);
  const reads = [...new Set(context.reads.map(({ buffer }) => buffer.name))];
  const buffers = allKnown(reads.map((name) => plans.get(name)));
  if (!buffers || term.needs & (NEEDS.case | NEEDS.device)) return undefined;
  const large = buffers.find((plan) => bytesOf(plan) > MOST_BYTES);
  if (large)
    fail(
      expression.at,
      `\`until\` reads buffers of at most ${MOST_BYTES} bytes, and \`${large.name}\` has ${bytesOf(large)}`,
      'have a kernel leave its verdict in a small buffer, or copy a part into one',
    );
  refuseCostly(term, expression);
  const names = namesIn(parse(expression));
  return { kind: 'formula', expression, reads, indices: indices.filter(([name]) => names.includes(name)) };
}

export function bind(spec: UntilSpec, context: StepContext): Until[] | undefined {
  const { base } = context;
  const iterations = bindIterations(
    spec.loops,
    { ...context, base: { at: base.at } },
    (iteration): Iteration[] | undefined => {
      const steps = iteration.bindSteps(spec.steps, iteration);
      const condition = iteration.binder.attempt(() => bindCondition(spec.condition, iteration));
      return steps && condition && [{ steps, condition }];
    },
  );
  if (!iterations) return undefined;
  if (iterations.length === 0)
    fail(base.at, 'this loop has no iterations, so its `until` can never hold', 'raise its count');
  const distinct = [...new Set(iterations)];
  const { writes, open } = usageOf(distinct.flatMap(({ steps }) => steps));
  const reads = new Set(distinct.flatMap(({ condition }) => condition.reads));
  if (!open && ![...reads].some((name) => writes.has(name)))
    fail(
      spec.condition.at,
      'this condition reads no buffer that the loop writes',
      `the loop writes ${listNames(writes) || 'none'}`,
    );
  return [{ ...base, kind: 'until', label: labelOf(spec), iterations }];
}
