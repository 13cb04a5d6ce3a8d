import type { Command } from 'commander';
import type { InjectOptions } from '../../commands/inject/inject.js';
import { withChoiceFlags } from '../flags.js';
import { endAs } from '../program-command.js';

async function action(suite: string, command: string[], flags: InjectOptions): Promise<void> {
  const { inject } = await import('../../commands/inject/inject.js');
  const { describeInjection } = await import('../output/injected.js');
  const { ending, kernels } = await inject(suite, command, flags);
  endAs(ending);
  process.stderr.write(`\n${describeInjection(kernels)}`);
}

export function register(program: Command): void {
  const command = program
    .command('inject')
    .description("run a program with a captured suite's edits in place of its own kernels (Linux)")
    .usage('<suite> [options] -- <program> [arguments...]')
    .argument('<suite>', 'a captured folder, or a suite in one')
    .argument('<program...>', 'the program that was captured, and its arguments');
  withChoiceFlags(command)
    .option('--from <results>', 'use the winners of this search')
    .option('--device <device>', 'where to check the edits first (default: the device of the capture)')
    .action(action);
}
