// Joins the shards of a run into one ordinary results file.

import { InputError } from '../../core/protocol/errors.js';
import { type CaseIdentity, caseKey, describeCase } from '../../core/stored/identity.js';
import { type CaseResult, RESULTS_VERSION, type Results, type RunRecord } from '../../core/stored/results.js';
import { poolDevices } from './like-devices.js';
import { withSpeedups } from './speedups.js';
import { LATER_HASHES } from './upgrade.js';

export interface ShardFile {
  /** What messages call it. */
  origin: string;
  results: Results;
}

interface Part extends ShardFile {
  run: RunRecord;
  index: number;
  count: number;
}

function partOf({ origin, results }: ShardFile): Part {
  const { run } = results;
  if (run?.shard) return { origin, results, run, ...run.shard };
  throw new InputError(
    `${origin} is not a shard\n  hint: \`bench run --shard\` makes shards; \`bench report\` sets whole runs side by side`,
  );
}

function suitesOf({ run, results: { benchmarks = [] } }: Part): string {
  return `${[...new Set(benchmarks.map(({ suite }) => suite))].sort().join(', ')} (${run.plan})`;
}

/** What the shards of one run have in common. */
const TRAITS: [name: string, of: (part: Part) => string | number][] = [
  ['suite, sources, --set or --filter', suitesOf],
  ['seed', ({ run }) => run.seed],
  ['number of rounds', ({ run }) => run.rounds],
  ['number of shards', ({ count }) => count],
];

/**
 * A message for each shard that differs from the majority, so that the right file is blamed whatever the
 * order.
 */
function mismatchedShards(parts: Part[]): string[] {
  return TRAITS.flatMap(([name, of]) => {
    const values = parts.map(of);
    const votes = values.map((value) => values.filter((other) => other === value).length);
    const usual = parts[votes.indexOf(Math.max(...votes))] as Part;
    return parts
      .filter((part) => of(part) !== of(usual))
      .map(
        (part) => `${part.origin} has a different ${name}: ${of(part)}, but ${usual.origin} has ${of(usual)}`,
      );
  });
}

function changedFiles(parts: Part[]): string[] {
  return LATER_HASHES.flatMap(({ name, covers }) => {
    const [first, ...others] = parts.filter(({ run }) => run[name]);
    return others
      .filter(({ run }) => run[name] !== first?.run[name])
      .map(({ origin }) => `${origin} and ${first?.origin} differ in ${covers}`);
  });
}

function gaps(parts: Part[]): string[] {
  const { count } = parts[0] as Part;
  return Array.from({ length: count }, (_, at) => at + 1).flatMap((index) => {
    const found = parts.filter((part) => part.index === index);
    const [shard, origins] = [`shard ${index}/${count}`, found.map(({ origin }) => origin).join(', ')];
    if (found.length === 0) return [`${shard} is missing`];
    if (found.length > 1) return [`${shard} is repeated: ${origins}`];
    return found[0]?.run.complete ? [] : [`${shard} was interrupted: finish ${origins} with --resume`];
  });
}

/** Finds a case that is in two shards, as could happen if different releases split the cases. */
function overlap(parts: Part[]): string[] {
  const owners = new Map<string, Part>();
  for (const part of parts) {
    for (const each of part.results.cases) {
      const owner = owners.get(caseKey(each)) ?? part;
      if (owner !== part) return [`${describeCase(each)} is in both ${owner.origin} and ${part.origin}`];
      owners.set(caseKey(each), part);
    }
  }
  return [];
}

function refuse(faults: string[]): void {
  if (faults.length > 0) throw new InputError(['cannot merge:', ...faults].join('\n  '));
}

/**
 * Sorts the cases. Shards do not record the suite's order, so numbers ascend and words keep the order in
 * which they first appear.
 */
function inOrder({ devices, benchmarks = [], cases }: Results): CaseResult[] {
  const places = new Map<string, number>();
  const place = (...names: unknown[]): number => {
    const key = JSON.stringify(names);
    if (!places.has(key)) places.set(key, places.size);
    return places.get(key) as number;
  };
  for (const { id } of devices) place(id);
  for (const { suite, benchmark } of benchmarks) place(suite, benchmark);
  const ranksOf = ({ suite, benchmark, parameters }: CaseIdentity): number[] => [
    place(suite, benchmark),
    ...Object.entries(parameters).map(([name, value]) =>
      typeof value === 'string' ? place(suite, benchmark, name, value) : Number(value),
    ),
  ];
  return cases
    .map((each) => ({ each, ranks: [place(each.device), ...ranksOf(each)] }))
    .sort((a, b) => a.ranks.map((rank, at) => rank - (b.ranks[at] ?? 0)).find(Boolean) ?? 0)
    .map(({ each }) => each);
}

function withoutShard(command: string[]): string[] {
  return command.filter((word, at) => !/^--shard(=|$)/.test(word) && command[at - 1] !== '--shard');
}

/** With `partial`, shards may be missing or unfinished, and the results then say that they are incomplete. */
export function mergeShards(files: ShardFile[], { partial = false } = {}): Results {
  const parts = files.map(partOf).sort((a, b) => a.index - b.index);
  const [first] = parts;
  if (!first) throw new InputError('there are no shards to merge');
  refuse(mismatchedShards(parts));
  refuse(changedFiles(parts));
  const wanting = gaps(parts);
  if (!partial) refuse(wanting);
  refuse(overlap(parts));
  const merged: Results = {
    version: RESULTS_VERSION,
    run: {
      ...first.run,
      started: parts.map(({ run }) => run.started).sort()[0] as string,
      command: withoutShard(first.run.command),
      complete: wanting.length === 0,
      shard: undefined,
    },
    benchmarks: first.results.benchmarks,
    ...poolDevices(parts.map(({ results }) => results)),
  };
  return withSpeedups({ ...merged, cases: inOrder(merged) });
}

/** A warning for each device that only some of the shards had. */
export function partialDevices({ devices, cases }: Results): string[] {
  const total = new Set(cases.map(caseKey)).size;
  return devices.flatMap(({ id, name, driver }) => {
    const own = cases.filter(({ device }) => device === id);
    if (own.length === total) return [];
    const hosts = [...new Set(own.map(({ host }) => host))].join(', ');
    return [
      `the shards ran on unlike devices: ${name} (${id}, driver ${driver}) has ${own.length} of the ${total} cases${hosts && `, from ${hosts}`}`,
    ];
  });
}
