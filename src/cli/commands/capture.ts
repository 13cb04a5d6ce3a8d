import { constants } from 'node:os';
import { type Command, InvalidArgumentError } from 'commander';
import type { CaptureOptions } from '../../commands/capture/capture.js';
import { EXIT } from '../exit-codes.js';
import { KERNEL, wholeNumber } from '../flags.js';
import { signals } from '../interruption.js';

type Flags = Omit<CaptureOptions, 'onEnded'>;

const BYTES: Record<string, number> = {
  '': 1,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
};

function size(text: string): number {
  const [, amount, unit = ''] = /^(\d+\.?\d*) ?(\w*?)B?$/.exec(text) ?? [];
  const bytes = Math.floor(Number(amount) * Number(BYTES[unit]));
  if (bytes > 0 && Number.isSafeInteger(bytes)) return bytes;
  throw new InvalidArgumentError('It is a number of bytes, as in 500Mi or 4Gi.');
}

/** Standard output is the program's, and so is the exit code. */
async function action(command: string[], flags: Flags): Promise<void> {
  const { capture } = await import('../../commands/capture/capture.js');
  const { describeCapture } = await import('../output/captured.js');
  const captured = await capture(command, {
    ...flags,
    onEnded({ code, signal }, kernels) {
      process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? EXIT.failed);
      if (signal) console.error(`\nThe program was ended by ${signal}.`);
      if (kernels > 0) console.error('\nMaking a benchmark of each kernel, and trying it…');
      return signals.defer();
    },
  });
  process.stderr.write(describeCapture(captured, flags.kernel));
}

export function register(program: Command): void {
  const command = program
    .command('capture')
    .description('run an OpenCL program, and write a validated suite of its kernels (Linux)')
    .usage('[options] -- <program> [arguments...]')
    .argument('<program...>', "the program; all that follows its name is the program's own")
    .option('-o, --out <dir>', 'a new or empty folder for the suite, its sources and its data', 'captured')
    .option(...KERNEL)
    .option('--launch <number>', 'which launch of each kernel to keep', wholeNumber(1), 1)
    .addOption(
      program
        .createOption('--max-data <bytes>', 'the most buffer contents to keep, in all')
        .argParser(size)
        .default(2 ** 30, '1Gi'),
    )
    .option('--device <device>', "where to try the benchmarks (default: the program's own device)")
    .action(action);
  // What follows the program's name is the program's. Commander can do that only by a setting of the whole
  // command line, which would stop `--version` from following any other command.
  if (process.argv[2] !== command.name()) return;
  program.enablePositionalOptions();
  command.passThroughOptions();
}
