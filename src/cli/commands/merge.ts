import type { Command } from 'commander';
import { exitCodeOf } from '../exit-codes.js';

interface Flags {
  out?: string;
  force?: boolean;
  json?: boolean;
}

async function merge(paths: string[], { out, force, json }: Flags): Promise<void> {
  const { printPlace, printResults, warn } = await import('../session.js');
  const { mergeRuns } = await import('../../commands/run/merge.js');
  const merged = await mergeRuns(paths, {
    out,
    force,
    onProblem: warn,
    onResults: (results) => printResults(results, json),
  });
  if ('folder' in merged) printPlace(merged, json);
  else if (json) printResults(merged.results, json);
  else console.log(`Results: ${merged.file}`);
  process.exitCode = exitCodeOf(merged.results);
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
