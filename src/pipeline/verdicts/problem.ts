// Whether the new side was given the base's data, and asked for the base's results.

import { listNames, quoteCheck } from '../../core/protocol/wording.js';
import type { DataIdentity, Problem } from '../../core/stored/facts.js';
import type { MeasuredCase } from '../../core/stored/results.js';

function isSame(a: DataIdentity, b: DataIdentity): boolean {
  return a.recipe === b.recipe || a.contents === b.contents;
}

function sentence(names: string[], wording: (listed: string) => string): string[] {
  return names.length > 0 ? [wording(listNames(names))] : [];
}

function dataChanges(base: Problem, next: Problem): string[] {
  const before = new Map(Object.entries({ ...base.expected, ...base.given }));
  const differs = ([name, data]: [string, DataIdentity]): boolean => !isSame(before.get(name) ?? data, data);
  // A counter of its own gives a kernel nothing, but an output that starts cleared spares it the clearing.
  const isNew = ([name, data]: [string, DataIdentity]): boolean =>
    !Object.hasOwn(base.given, name) &&
    (data.constant
      ? base.outputs.includes(name)
      : !Object.values(base.given).some((known) => isSame(known, data)));
  const named = (data: Problem['given'], test: typeof differs): string[] =>
    Object.entries(data).flatMap((entry) => (test(entry) ? entry[0] : []));
  return [
    ...sentence(named(next.given, differs), (names) => `the starting contents of ${names} changed`),
    ...sentence(named(next.expected, differs), (names) => `the expected values in ${names} changed`),
    ...sentence(
      named(next.given, isNew),
      (names) => `the run starts with data in ${names} that the base's did not have`,
    ),
  ];
}

/** A sentence for each change that could make a kernel's task easier. None where either result does not record its problem. */
export function problemChanges(base: MeasuredCase, next: MeasuredCase): string[] {
  const [before, after] = [base.problem, next.problem];
  if (!before || !after) return [];
  const resized = JSON.stringify(base.sizes?.buffers) !== JSON.stringify(next.sizes?.buffers);
  const lost = (base.checks ?? []).filter(({ points }, place) => {
    const kept = next.checks?.[after.checks.indexOf(before.checks[place] as string)];
    return !kept || (resized && kept.points !== points);
  });
  const finishes = after.after && !(before.after && isSame(before.after, after.after));
  return [
    ...dataChanges(before, after),
    ...sentence(
      before.outputs.filter((name) => !after.outputs.includes(name)),
      (names) => `the run no longer leaves a result in ${names}`,
    ),
    ...sentence(
      after.setup.filter((kernel) => !before.setup.includes(kernel)),
      (names) => `\`setup\` now launches ${names}`,
    ),
    ...lost
      .slice(0, 1)
      .map(
        ({ check }) =>
          `the base's check ${quoteCheck(check)} is gone, or has another tolerance, range or value`,
      ),
    ...(finishes ? ['the kernels of `after` changed, and so did what the run hands them'] : []),
  ];
}

/** Then the two did the same work, however they went about it. */
export function meetSameChecks(base: MeasuredCase, next: MeasuredCase): boolean {
  return (
    base.validated &&
    next.validated &&
    !!base.problem &&
    !!next.problem &&
    problemChanges(base, next).length === 0
  );
}
