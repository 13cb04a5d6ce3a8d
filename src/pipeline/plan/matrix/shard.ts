// A share of a plan's cases. It depends on the suites' text alone, so it is the same on every machine.

import { STAGES } from '../../../core/protocol/job.js';
import type { Benchmark } from '../../suite/model.js';
import { programsIn } from '../../suite/steps/index.js';
import type { Case } from '../case.js';

/** `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** A benchmark's programs as written, and the names whose values go into them. */
function buildsOf(benchmark: Benchmark): { text: string; names: Set<string> } {
  const programs = programsIn(STAGES.flatMap((stage) => benchmark[stage]));
  const substituted = programs.flatMap(({ source, defines, options }) => [
    ...(source && 'files' in source ? source.files : []).map(({ text }) => text),
    ...[...defines].map(([name, { text }]) => `${name}=${text}`),
    options?.text ?? '',
  ]);
  const code = programs.map(({ source }) => (source && 'code' in source ? source.code.text : ''));
  const names = new Set(substituted.join('\n').match(/(?<=\$\{?)\w+/g));
  for (const { name, value } of benchmark.lets.toReversed()) {
    if (names.has(name)) for (const word of value.text.match(/\w+/g) ?? []) names.add(word);
  }
  return { text: JSON.stringify([[...new Set(substituted)], [...new Set(code)]]), names };
}

/** The cases that share their programs, largest group first. */
function groupsOf(cases: Case[]): Case[][] {
  const title = ({ suite, name }: Benchmark): string => `${suite}\n${name}`;
  // By name, since the order of suites on a command line is no part of a plan's hash.
  const benchmarks = [...new Set(cases.map(({ benchmark }) => benchmark))].sort((a, b) =>
    title(a) < title(b) ? -1 : 1,
  );
  const own = new Map(benchmarks.map((benchmark) => [benchmark, [] as Case[]]));
  for (const each of cases) own.get(each.benchmark)?.push(each);

  const programs = new Map<string, number>();
  const groups = new Map<string, Case[]>();
  for (const [benchmark, members] of own) {
    const { text, names } = buildsOf(benchmark);
    if (!programs.has(text)) programs.set(text, programs.size);
    for (const each of members) {
      const key = `${programs.get(text)} ${each.values.filter(([name]) => names.has(name)).join(' ')}`;
      groups.get(key)?.push(each) ?? groups.set(key, [each]);
    }
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/**
 * Shards differ by one case at most. Each group goes to the shard with the most room, and is split only if
 * it does not fit there. A split takes evenly spaced cases, so that no shard gets all the large sizes.
 */
export function shardOf(cases: Case[], { index, count }: Shard): Case[] {
  const room = Array.from({ length: count }, (_, at) => Math.floor((cases.length + count - 1 - at) / count));
  const chosen = new Set<Case>();
  for (let left of groupsOf(cases)) {
    while (left.length > 0) {
      const most = Math.max(...room);
      const shard = room.indexOf(most);
      const { length } = left;
      const share = Math.min(most, length);
      const taken = (at: number): boolean => (at * share) % length < share;
      if (shard === index - 1) for (const each of left.filter((_, at) => taken(at))) chosen.add(each);
      room[shard] = most - share;
      left = left.filter((_, at) => !taken(at));
    }
  }
  return cases.filter((each) => chosen.has(each));
}
