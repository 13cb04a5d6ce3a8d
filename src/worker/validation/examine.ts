// Makes the checks on what a run has left, and asks whether they could have failed.

import { Coverage } from '../../expression/checks/coverage.js';
import type { Verification } from '../../expression/checks/verify.js';
import { componentsOf } from '../../protocol/element.js';
import type { Expression, Sequence } from '../../protocol/expression.js';
import { arrayOf, fullName } from '../../protocol/struct.js';
import { quoteCheck } from '../../protocol/wording.js';
import type { CheckResult, Mismatch } from '../../stored/measurement.js';
import type { Warning } from '../../stored/results.js';
import { meaningOf } from '../memory/buffer-scope.js';
import type { OpenCase } from '../open-case.js';
import { runCheck } from './run-check.js';
import { unwrittenOutputs } from './unwritten.js';
import { keptAs } from './views.js';
import { weakChecks } from './weak-checks.js';

export interface Examination {
  verifications: Verification[];
  /** The weak checks, by `circumstancesOf` the cases that were asked. */
  weaknesses: Map<string, Warning[]>;
  /** How many components the checks read, of each changed buffer that they read. */
  covered: Map<string, number>;
  /** The same as shares of the whole. Of a buffer of structs, each field that they read counts apart. */
  shares: Record<string, number>;
}

function describeMismatch({ index, actual, expected, operator, nan }: Mismatch): string[] {
  const where = Object.entries(index)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
  let values = operator ? `${actual} ${operator} ${expected}` : `expected ${expected}, actual ${actual}`;
  if (actual === undefined) values = '';
  if (nan) {
    const shown = [actual, expected].includes('NaN') ? ` (${values})` : '';
    values = `a NaN fails any comparison${shown}${actual === 'NaN' ? '; it may be poison that was never overwritten' : ''}`;
  } else if (operator) values = `the last comparison was ${values}`;
  return where || values ? [`  ${[where && `at ${where}`, values].filter(Boolean).join(': ')}`] : [];
}

/** Nothing where all the checks hold. */
export function describeFailures(checks: CheckResult[]): string | undefined {
  const lines = checks.flatMap(({ check, points, failures, mismatches }) => {
    if (failures === 0) return [];
    const summary = `${quoteCheck(check)} is false${points > 1 ? ` at ${failures} of ${points} points` : ''}`;
    return [summary, ...mismatches.flatMap(describeMismatch)];
  });
  return lines.join('\n') || undefined;
}

function expressionsOf(over: Sequence): Expression[] {
  if ('count' in over) return [over.count];
  return 'values' in over ? over.values : [over.from, over.to, ...(over.by ? [over.by] : [])];
}

/** Equal where the checks are the same, and all that they read is the same now and was the same at the start. */
function keyOf(open: OpenCase, read: string[], changed: Set<string>): string {
  const { job, checksums, start, request, usage } = open;
  const expressions = job.checks.flatMap(({ condition, loops }) => [
    condition,
    ...loops.flatMap(({ over }) => expressionsOf(over)),
  ]);
  const shapes = job.checks.map(({ loops, sample, tolerance }) => [
    loops.map(({ name, over }) => [
      name,
      Object.keys(over),
      'from' in over && over.progression,
      expressionsOf(over).length,
    ]),
    sample,
    tolerance,
  ]);
  const roles = [usage.run.writes, usage.reference.writes, usage.after.writes, changed].map((names) =>
    read.filter((name) => names.has(name)),
  );
  const contents = read.map((name) => [checksums.of(name).hash, start.checksumOf(name).hash]);
  return meaningOf(expressions, job) + JSON.stringify([request.seed, shapes, roles, contents]);
}

/** Whether a check could have failed also depends on buffers that it does not read. */
function circumstancesOf({ usage, start }: OpenCase, changed: Set<string>, references: Set<string>): string {
  const inputs = [...usage.run.uses].map((name) => [
    name,
    start.isPoison(name) || start.checksumOf(name).hash,
  ]);
  return JSON.stringify([
    inputs,
    [...changed],
    [...references],
    [...usage.after.uses],
    usage.after.launches.length,
  ]);
}

function examineAnew(open: OpenCase, changed: Set<string>): Examination {
  const counts = new Map(
    open.job.checks
      .flatMap(({ reads }) => reads.filter(({ name }) => changed.has(name)))
      .flatMap(({ name, fields = [undefined] }) => fields.map((field) => ({ name, field })))
      .map((read) => [fullName(read), componentsOf(arrayOf(open.memory.get(read.name).plan, read.field))]),
  );
  const coverage = new Map([...counts].map(([name, count]) => [name, new Coverage(count)]));
  const verifications = open.job.checks.map((check) => runCheck(open, check, { coverage }));
  const covered = new Map([...coverage].map(([name, bits]) => [name, bits.count()]));
  const shares = Object.fromEntries(
    [...counts].map(([name, count]) => [name, (covered.get(name) ?? 0) / count]),
  );
  return { verifications, weaknesses: new Map(), covered, shares };
}

/**
 * In a sweep most cases leave the same bits as an earlier one, and then that case's examination serves.
 * `changed` is the buffers that `run` and `after` changed, and `references` those that `reference` did.
 */
export function examine(
  open: OpenCase,
  changed: Set<string>,
  references: Set<string>,
): { checks: CheckResult[]; doubts: Warning[]; shares: Examination['shares'] } {
  const { job, session, checksums, request } = open;
  const read = [...new Set(job.checks.flatMap(({ reads }) => reads.map(({ name }) => name)))];
  checksums.measure(read);
  const key = keyOf(open, read, changed);
  open.derived = new Map();
  for (const name of read) {
    const components = checksums.componentsOf(name);
    if (components) open.derived.set(keptAs({ name, old: false }), components);
  }
  const { verifications, weaknesses, covered, shares } =
    session.examinations.get(key) ?? session.examinations.set(key, examineAnew(open, changed));
  const checks = verifications.map(({ result }) => result);
  const doubts: Warning[] = [];
  if (!request.bare && checks.length > 0 && checks.every(({ failures }) => failures === 0)) {
    const circumstances = circumstancesOf(open, changed, references);
    const weak = weaknesses.get(circumstances) ?? weakChecks(open, verifications, { changed, references });
    weaknesses.set(circumstances, weak);
    const points = Math.max(...checks.map((check) => check.points));
    doubts.push(...weak, ...unwrittenOutputs(open, { changed, covered, points }));
  }
  open.derived = undefined;
  return { checks, doubts, shares };
}
