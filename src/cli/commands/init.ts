import { type Command, InvalidArgumentError } from 'commander';
import type { InitOptions } from '../../commands/init/init.js';
import { InputError } from '../../core/protocol/errors.js';
import { KERNEL, repeatable } from '../flags.js';

function macro(text: string, earlier: Map<string, string> = new Map()): Map<string, string> {
  const [, name, value = '1'] = /^([A-Za-z_]\w*)(?:=(.*))?$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('It is NAME or NAME=VALUE.');
  return new Map([...earlier, [name, value.trim()]]);
}

async function action(files: string[], flags: InitOptions): Promise<void> {
  const stray = (['define', 'include', 'options', 'kernel', 'device'] as const).find((name) => flags[name]);
  if (stray && files.length === 0)
    throw new InputError(
      `--${stray} is for files of kernels, and none is named\n  hint: name them, as in \`bench init mine.cl\``,
    );
  const [{ init }, { quote }] = await Promise.all([import('../../commands/init/init.js'), import('shlex')]);
  const { path, notes, faults } = await init(files, flags);
  const guesses = notes.length > 0 ? ['It guesses that:', ...notes.map((note) => `  ${note}`)] : [];
  const next =
    files.length === 0
      ? [`Next: bench run ${quote(path)}`]
      : [
          'Next, correct the guesses and fill in `validate`. Then:',
          `  bench check ${quote(path)}   # finds accesses out of bounds`,
          `  bench run ${quote(path)}`,
        ];
  console.log([`Wrote ${path}.`, ...guesses, ...faults, ...next].join('\n'));
}

export function register(program: Command): void {
  program
    .command('init')
    .description('write a first suite for files of kernels, or a small example')
    .usage('[options] [kernel]\n       bench init [options] <files...>')
    .argument('[files...]', 'OpenCL C files, which are joined in order')
    .option(
      '-o, --out <file>',
      "the suite to write (default: the last file's name with .yaml, or example.yaml)",
    )
    .option('-D, --define <macro>', 'a macro, as NAME or NAME=VALUE; repeatable', macro)
    .option('-I, --include <folder>', 'a folder of headers; repeatable', repeatable)
    .option('--options <text>', 'options for the compiler, such as -cl-std=CL3.0')
    .option(...KERNEL)
    .option('--device <device>', 'the device that builds the files and tries the suite (default: the first)')
    .action(action);
}
