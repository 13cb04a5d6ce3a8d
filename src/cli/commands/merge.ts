import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../protocol/errors.js';
import { exitCodeOf } from '../exit-codes.js';

interface Flags {
  out?: string;
  force?: boolean;
  json?: boolean;
}

async function merge(paths: string[], { out, force = false, json }: Flags): Promise<void> {
  const [{ readResults }, { mergeShards, partialDevices }, folders, { lockFolder }, { publish }] =
    await Promise.all([
      import('../../results/read.js'),
      import('../../results/merge.js'),
      import('../../results/folder.js'),
      import('../../results/lock.js'),
      import('../session.js'),
    ]);
  const results = mergeShards(paths.map((origin) => ({ origin, results: readResults(origin) })));
  for (const warning of partialDevices(results)) console.error(`warning: ${warning}`);

  if (out?.endsWith('.json')) {
    if (existsSync(out) && !force)
      throw new InputError(`${out} already exists\n  hint: choose another file, or replace it with --force`);
    const text = folders.serializeResults(results);
    folders.requireRoom(dirname(out), 0);
    folders.writing(out, () => folders.replaceFile(out, text));
    process.stdout.write(json ? text : `Results: ${out}\n`);
  } else {
    const folder = out ?? folders.newFolder('merged');
    folders.requireRoom(folder, results.cases.length);
    const unlock = lockFolder(folder);
    try {
      folders.claimFolder(folder, force);
      await publish(results, folder, json);
    } finally {
      unlock();
    }
  }
  process.exitCode = exitCodeOf(results);
}

export function register(program: Command): void {
  program
    .command('merge')
    .description('join the shards of a run into one results file')
    .argument('<results...>', "the shards' results files, or their folders")
    .option(
      '-o, --out <path>',
      'a folder for results and reports, or a .json file (default: a new folder under results/)',
    )
    .option('--force', 'replace what is there')
    .option('--json', 'print the results as JSON in place of the table')
    .action(merge);
}
