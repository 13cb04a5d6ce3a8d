import { compileCheck, inspectCheck } from '../../../core/expression/checks/compile-check.js';
import { NEEDS } from '../../../core/expression/compiler/term.js';
import { nameFault } from '../../../core/expression/syntax/names.js';
import { parse } from '../../../core/expression/syntax/parse.js';
import { expanded } from '../../../core/expression/syntax/tree.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import type { Check } from '../../../core/protocol/expression.js';
import type { CheckPlan } from '../../../core/protocol/job.js';
import type { CheckSpec } from '../../suite/model.js';
import { allKnown, type Binder } from './binder.js';
import { readingScope } from './values.js';

export function bindCheck(binder: Binder, spec: CheckSpec): CheckPlan | undefined {
  const { condition, loops } = spec;
  const sample = spec.sample && binder.whole(spec.sample, "a check's `sample`", 1);
  const bounds = allKnown((spec.tolerance ?? []).map(([, bound]) => binder.amount(bound, 'a tolerance')));
  const tolerance =
    spec.tolerance && Object.fromEntries(spec.tolerance.map(([part], place) => [part, bounds?.[place]]));
  return binder.attempt(() => {
    for (const { name, at } of loops) {
      const fault = name === 'i' || name === '' ? undefined : nameFault(name, binder.scope);
      if (fault) fail(at, fault, 'choose another name');
    }
    for (const { name, at } of spec.lets) {
      const fault = loops.some((loop) => loop.name === name)
        ? `\`${name}\` is already an index`
        : nameFault(name, binder.scope);
      if (fault) fail(at, fault, 'choose another name');
    }
    for (const [, value] of condition.lets ?? []) parse(value);
    const [top, norm] = [expanded(parse(condition)), spec.tolerance?.find(([part]) => part === 'norm')];
    if (norm && (top.type !== 'binary' || top.operator !== '=='))
      fail(
        norm[1].at,
        'a `norm` is that of one `==`, which must be the whole check',
        'write a check for each `==`',
      );
    const check: Check = { condition, loops, sample, tolerance };
    const scope = readingScope(binder.scope);
    const compiled = compileCheck(check, scope);
    const terms = [compiled.condition, ...compiled.dimensions.map(({ length }) => length)];
    const open =
      terms.some(({ needs }) => needs & (NEEDS.case | NEEDS.device)) ||
      compiled.reads.some(({ buffer }) => buffer.count.constant === undefined);
    if (open || !bounds || (spec.sample && !sample)) return undefined;
    inspectCheck(check, scope, compiled);
    const reads = new Map<string, CheckPlan['reads'][number]>();
    for (const { name, old, field } of compiled.reads.map(({ buffer }) => buffer)) {
      const before = reads.get(`${old} ${name}`)?.fields ?? [];
      reads.set(`${old} ${name}`, { name, old, ...(field && { fields: [...new Set([...before, field])] }) });
    }
    return { ...check, name: spec.name, reads: [...reads.values()] };
  });
}
