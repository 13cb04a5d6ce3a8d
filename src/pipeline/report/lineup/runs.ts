// Which files of a device are parts of one run.

import type { RunRecord } from '../../../core/stored/results.js';
import { type Group, groupBy } from '../../results/group-by.js';

/** What one file has of one device. */
export interface Part {
  run?: RunRecord;
  /** The suite of each of its cases, by `caseKey`. */
  suites: Map<string, string>;
}

/** Oldest first. Where some run has no record, the order is the one in which the results were given. */
export function inOrderOfTime<T>(items: T[], runOf: (item: T) => RunRecord | undefined): T[] {
  const startOf = (item: T): number => Date.parse(runOf(item)?.started ?? '');
  return items.map(startOf).some(Number.isNaN) ? items : items.toSorted((a, b) => startOf(a) - startOf(b));
}

/** The flags with which a run left cases out. */
function selectionOf({ command }: RunRecord): string[] {
  return command.flatMap((word, at) => {
    if (!/^--(filter|set|shard)(=|$)/.test(word)) return [];
    return word.includes('=') ? word : `${word}=${command[at + 1]}`;
  });
}

/** Whether a run would have had all that an earlier one had: it ended, and chose all cases or chose them alike. */
export function covers(later?: RunRecord, earlier?: RunRecord): boolean {
  if (!later) return true;
  const [now, before] = [later, earlier ?? later].map((run) => selectionOf(run).sort().join(' '));
  return later.complete && (now === '' || now === before);
}

/** The suites of which some case was run more than once. */
function repeatedSuites(parts: Part[]): Set<string> {
  const twice = groupBy(
    parts.flatMap(({ suites }) => [...suites]),
    ([key]) => key,
  ).filter(({ length }) => length > 1);
  return new Set(twice.map(([[, suite]]) => suite));
}

function areShards({ run: a }: Part, { run: b }: Part): boolean {
  if (!a?.shard || !b?.shard) return false;
  return a.plan === b.plan && a.shard.count === b.shard.count && a.shard.index !== b.shard.index;
}

/**
 * A file continues the run before it, unless both hold a suite that was repeated. Each file of such a suite is a run
 * of its own, whatever its cases, but for the shards of one plan.
 */
export function runsAmong<P extends Part>(parts: P[]): Group<P>[] {
  const repeated = repeatedSuites(parts);
  const repeats = new Map(
    parts.map((part) => [part, [...new Set(part.suites.values())].filter((suite) => repeated.has(suite))]),
  );
  const belong = (a: P, b: P): boolean =>
    areShards(a, b) || !repeats.get(a)?.some((suite) => repeats.get(b)?.includes(suite));
  const runs: Group<P>[] = [];
  for (const part of inOrderOfTime(parts, ({ run }) => run)) {
    const latest = runs.at(-1);
    if (latest?.every((other) => belong(other, part))) latest.push(part);
    else runs.push([part]);
  }
  return runs;
}
