// The results that the tasks have left on the shared file system.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/protocol/errors.js';
import type { Results } from '../../core/stored/results.js';
import { RESULTS_FILE, writeResults } from '../../pipeline/results/folder.js';
import { mergeShards, partialDevices, type ShardFile } from '../../pipeline/results/merge.js';
import { readResults } from '../../pipeline/results/read.js';
import { samePlan } from '../../pipeline/results/upgrade.js';
import { type Batch, everyShard, type Submission, shardName } from './submission.js';

/** A shard's results, or undefined if its task has written none. */
export function readShard(submission: Submission, batch: Batch, index: number): ShardFile | undefined {
  const origin = join(batch.folder, shardName(index));
  if (!existsSync(join(origin, RESULTS_FILE))) return undefined;
  const results = readResults(origin);
  if (results.run && samePlan(results.run, submission)) return { origin, results };
  throw new InputError(
    `a suite or source changed while ${origin} waited to run\n  hint: undo the change, delete that folder, and go on with --resume`,
  );
}

/** Marks each target's devices with the target's name, so that a report gives each target a column. */
function sideBySide(merged: { name: string; results: Results }[]): Pick<Results, 'devices' | 'cases'> {
  return {
    devices: merged.flatMap(({ name, results }) =>
      results.devices.map((device) => ({
        ...device,
        id: `${device.id}@${name}`,
        name: `${name}: ${device.name}`,
      })),
    ),
    cases: merged.flatMap(({ name, results }) =>
      results.cases.map((each) => ({ ...each, device: `${each.device}@${name}` })),
    ),
  };
}

/** Gathers all shard results, finished or not. With several targets, each also gets a results file of its own. */
export function collect(
  submission: Submission,
  batches: Batch[],
  warn: (message: string) => void,
): Results | undefined {
  const { command, label } = submission;
  const merged = batches.flatMap((batch) => {
    const shards = everyShard(submission).flatMap((index) => readShard(submission, batch, index) ?? []);
    if (shards.length === 0) return [];
    const { name } = batch.target;
    const joined = mergeShards(shards, { partial: true });
    const results = { ...joined, run: joined.run && { ...joined.run, command, label: name || label } };
    for (const warning of partialDevices(results)) warn(warning);
    if (name) writeResults(results, batch.folder);
    return [{ name, results }];
  });
  const first = merged[0]?.results;
  if (!first?.run || batches.length === 1) return first;
  const complete = merged.length === batches.length && merged.every(({ results }) => results.run?.complete);
  return { ...first, run: { ...first.run, complete, label }, ...sideBySide(merged) };
}
