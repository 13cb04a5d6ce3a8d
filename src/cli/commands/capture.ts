import { type Command, InvalidArgumentError } from 'commander';
import type { CaptureOptions } from '../../commands/capture/made.js';
import { EXIT } from '../exit-codes.js';
import { duration, KERNEL } from '../flags.js';
import { signals } from '../interruption.js';
import { endAs, programCommand } from '../program-command.js';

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

function launches(text: string, earlier: Flags['launch'] = []): Flags['launch'] {
  const given = text.split(',').map((each) => each.trim());
  if (given.every((each) => /^([1-9]\d{0,14}|last)$/.test(each)))
    return [...earlier, ...given.map((each) => (each === 'last' ? each : Number(each)))];
  throw new InvalidArgumentError('It is launches counted from 1, as in 1,50,last.');
}

/** The exit code is the program's, unless that is 0 and no suite came of it. */
async function action(command: string[], flags: Flags): Promise<void> {
  const { capture } = await import('../../commands/capture/capture.js');
  const { describeCapture, stageView } = await import('../output/captured.js');
  const view = stageView();
  const captured = await capture(command, {
    ...flags,
    onProgress: view.update,
    onEnded(ending) {
      endAs(ending);
      return signals.defer();
    },
  }).finally(view.stop);
  const { aborted } = signals.signal;
  process.stderr.write(
    `\n${aborted ? 'Interrupted, so no suite was written.\n' : describeCapture(captured, flags.kernel)}`,
  );
  if (!captured.suite) process.exitCode ||= aborted ? EXIT.interrupted : EXIT.failed;
}

export function register(program: Command): void {
  programCommand(program, 'capture')
    .description('run an OpenCL program, and write a validated suite of its kernels (Linux)')
    .option('-o, --out <dir>', 'a new or empty folder for the suite, its sources and its data', 'captured')
    .option(...KERNEL)
    .option(
      '--launch <numbers>',
      "which of each kernel's launches to keep, as in 1,50,last (default: up to five that differ)",
      launches,
    )
    .option('--sequence', 'make one benchmark of the whole program, or of one turn of its loop')
    .addOption(
      program
        .createOption('--max-data <bytes>', 'the most buffer contents to keep, in all')
        .argParser(size)
        .default(2 ** 30, '1Gi'),
    )
    .option('--timeout <duration>', 'for each build and run in trying the benchmarks, as in 5m', duration)
    .option('--device <device>', "where to try the benchmarks (default: the program's own device)")
    .action(action);
}
