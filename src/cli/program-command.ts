// What the commands that run a user's program share. Standard output is the program's, and so is the exit code.

import { constants } from 'node:os';
import type { Command } from 'commander';
import type { Ending } from '../commands/preload/observe.js';
import { EXIT } from './exit-codes.js';

export function endAs({ code, signal }: Ending): void {
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? EXIT.failed);
  if (signal) console.error(`\nThe program was ended by ${signal}.`);
}

/** A command whose only argument is the program. */
export function programCommand(bench: Command, name: string): Command {
  const command = bench
    .command(name)
    .usage('[options] -- <program> [arguments...]')
    .argument('<program...>', "the program; all that follows its name is the program's own");
  // Commander can leave the rest to the program only by a setting of the whole command line, which would stop
  // `--version` from following any other command.
  if (process.argv[2] !== name) return command;
  bench.enablePositionalOptions();
  return command.passThroughOptions();
}
