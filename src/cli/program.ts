// Each command loads what it needs only when it runs, so that `--help` and `plan` start quickly.

import { Command, CommanderError } from 'commander';
import { InputError, NoDeviceError } from '../core/protocol/errors.js';
import { VERSION } from '../core/protocol/version.js';
import * as capture from './commands/capture.js';
import * as check from './commands/check.js';
import * as compare from './commands/compare.js';
import * as devices from './commands/devices.js';
import * as doctor from './commands/doctor.js';
import * as explain from './commands/explain.js';
import * as init from './commands/init.js';
import * as inject from './commands/inject.js';
import * as merge from './commands/merge.js';
import * as plan from './commands/plan.js';
import * as report from './commands/report.js';
import * as run from './commands/run.js';
import * as trace from './commands/trace.js';
import * as tune from './commands/tune.js';
import { EXIT } from './exit-codes.js';
import { guardOutput } from './output/guard.js';
import { describeError } from './output/warn.js';

const GROUPS = {
  'Make a suite:': [init, capture, plan],
  'Is it right, and how fast is it?': [run, check],
  'Make it faster:': [trace, explain, compare, tune, inject],
  'Use the results:': [report, merge],
  'Find devices:': [devices, doctor],
};

const EXAMPLES = `
Start with one of these:
  bench run peak                 the peak rates of every device
  bench init mine.cl             a suite for your own kernel
  bench capture -- ./my-program  a suite of your own program's kernels`;

function program(): Command {
  const bench = new Command('bench')
    .description('Declarative, validated benchmarks for OpenCL devices')
    .version(VERSION)
    .showHelpAfterError('(add --help for the usage)')
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', EXAMPLES)
    .exitOverride();

  for (const [heading, commands] of Object.entries(GROUPS)) {
    bench.commandsGroup(heading);
    for (const command of commands) command.register(bench);
  }
  bench.commandsGroup('Help:').helpCommand('help [command]', "show a command's arguments and flags");
  return bench;
}

/** Does what the process's arguments ask, and sets its exit code. */
export async function runCommandLine(): Promise<void> {
  guardOutput();
  try {
    await program().parseAsync();
  } catch (error) {
    if (error instanceof CommanderError)
      process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.badInput;
    else if (error instanceof InputError || error instanceof NoDeviceError) {
      console.error(describeError(error));
      process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.noDevice;
    } else throw error;
  }
}
