import type { Command } from 'commander';
import type { InitOptions } from '../scaffold/init.js';

async function action(kernel: string | undefined, flags: InitOptions): Promise<void> {
  const [{ init }, { quote }] = await Promise.all([import('../scaffold/init.js'), import('shlex')]);
  const { path, notes } = await init(kernel, flags);
  const guesses = notes.length > 0 ? ['It guesses that:', ...notes.map((note) => `  ${note}`)] : [];
  const next =
    kernel === undefined
      ? [`Next: bench run ${quote(path)}`]
      : [
          'Next, correct the guesses and fill in `validate`. Then:',
          `  bench check ${quote(path)}   # finds accesses out of bounds`,
          `  bench run ${quote(path)}`,
        ];
  console.log([`Wrote ${path}.`, ...guesses, ...next].join('\n'));
}

export function register(program: Command): void {
  program
    .command('init')
    .description('write a first suite for a file of kernels, or a small example')
    .argument('[kernel]', 'an OpenCL C file')
    .option(
      '-o, --out <file>',
      "the suite to write (default: the kernel file's name with .yaml, or example.yaml)",
    )
    .option('--device <device>', 'the device whose compiler reads the file (default: the first)')
    .action(action);
}
