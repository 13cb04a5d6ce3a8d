// Cases that differ only in how they are tuned must agree on their reference. One that is built with the tuned
// defines may follow the run into its mistake, and then nothing says which of them is right.

import { usageOf } from '../../core/protocol/steps/index.js';
import { describeParameters } from '../../core/stored/identity.js';
import type { CaseResult, MeasuredCase } from '../../core/stored/results.js';
import { baselineOf, type Case } from '../plan/case.js';
import { heldTo } from './held.js';
import type { Scheduler } from './scheduler.js';
import type { Task } from './task.js';

interface Entry {
  case: Case;
  result: MeasuredCase;
  /** Equal for equal expected values. */
  expected: string;
}

/** Of cases with the same inputs, checks and work, and the same parameters but for those in `tuning`. */
function groupsOf(entries: Entry[], tuning: string[]): Entry[][] {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const { parameters, problem, work } = entry.result;
    const fixed = Object.entries(parameters).filter(([name]) => !tuning.includes(name));
    const key = JSON.stringify([
      fixed,
      problem?.checks,
      Object.values(problem?.given ?? {}).map(({ contents }) => contents),
      work,
    ]);
    groups.get(key)?.push(entry) ?? groups.set(key, [entry]);
  }
  return [...groups.values()];
}

function isOwnReference({ job }: Task): boolean {
  const [run, reference] = [job.run, job.reference].map((steps) =>
    usageOf(steps).launches.map(({ kernel, program }) => `${kernel} ${program.key}`),
  );
  return run?.some((kernel) => reference?.includes(kernel)) ?? false;
}

/**
 * A sweep does not say which parameters only tune. A baseline's do, and so does one for which two values give the
 * same reference. Where the reference is the run's own kernel, nothing else vouches for any of them.
 */
function tuningOf(entries: [Entry, ...Entry[]], scheduler: Scheduler): string[] {
  const names = Object.keys(entries[0].result.parameters);
  if (isOwnReference(scheduler.taskOf(entries[0].case) as Task)) return names;
  const agrees = (group: Entry[]): boolean =>
    new Set(group.map(({ expected }) => expected)).size < group.length;
  return names.filter(
    (name) => name in (baselineOf(entries[0].case.benchmark) ?? {}) || groupsOf(entries, [name]).some(agrees),
  );
}

/** The first case that fails its checks against the reference of the group's first. Rounding may differ. */
async function dissenterIn([first, ...others]: Entry[], scheduler: Scheduler): Promise<Entry | undefined> {
  const distinct = new Map(others.map((entry) => [entry.expected, entry]));
  for (const entry of distinct.values()) {
    if (!first || entry.expected === first.expected) continue;
    const [base, task] = [first, entry].map((each) => scheduler.taskOf(each.case)) as [Task, Task];
    const job = heldTo(base.job, task.job);
    if (job && (await scheduler.validate({ ...task, job }))?.status === 'invalid') return entry;
  }
  return undefined;
}

/** Gives the results whose references disagree, each as it is once it says so. In a search, every parameter is `tuned`. */
export async function withDisagreements(
  measured: [Case, CaseResult][],
  scheduler: Scheduler,
  tuned = false,
): Promise<Map<CaseResult, MeasuredCase>> {
  const byBenchmark = new Map<Case['benchmark'], [Entry, ...Entry[]]>();
  for (const [each, result] of measured) {
    if (result.status !== 'ok' || !result.problem || each.benchmark.reference.length === 0) continue;
    const entry = {
      case: each,
      result,
      expected: Object.values(result.problem.expected)
        .map(({ contents }) => contents)
        .join(),
    };
    byBenchmark.get(each.benchmark)?.push(entry) ?? byBenchmark.set(each.benchmark, [entry]);
  }
  const marked = new Map<CaseResult, MeasuredCase>();
  for (const entries of byBenchmark.values()) {
    for (const group of groupsOf(
      entries,
      tuned ? Object.keys(entries[0].result.parameters) : tuningOf(entries, scheduler),
    )) {
      const [first, other] = [
        group[0]?.result.parameters ?? {},
        (await dissenterIn(group, scheduler))?.result.parameters,
      ];
      if (!other) continue;
      const warning = {
        code: 'reference',
        message: `\`reference\` expects other results for ${describeParameters(other)} than for ${describeParameters(first)}, so it may share a mistake with the run`,
        remedy: `give \`reference\` \`defines\` of its own that follow no parameter${tuned ? ', or name with --per what changes the problem' : ''}`,
      };
      for (const { result } of group)
        marked.set(result, { ...result, validated: false, warnings: [warning, ...result.warnings] });
    }
  }
  return marked;
}
