import { accessSync, constants, readFileSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { InputError, messageOf } from '../../core/protocol/errors.js';
import { makeFolder, protectRecords, RESULTS_FILE } from '../results/folder.js';
import { formatNamed } from './formats.js';
import type { Rendered } from './markdown.js';
import { save } from './save.js';

/** The flags that `bench report` and `bench compare` share. */
export interface OutputFlags {
  format?: string;
  out?: string;
  template?: string;
}

function endingOf(path: string | undefined): string {
  return extname(basename(path ?? '', '.hbs'))
    .slice(1)
    .toLowerCase();
}

/** As `--format` says; or else by the ending of `--out` or of the template; or else for the terminal. */
export function chooseFormat<F extends string>(
  { format, out, template }: OutputFlags,
  formats: readonly F[],
): F {
  const words = format
    ? [format]
    : [endingOf(out), endingOf(template), template ? 'html' : '', out ? '' : 'terminal'];
  const [chosen] = words.flatMap((word) => formatNamed(word, formats) ?? []);
  if (chosen) return chosen;
  const fault = format ? `there is no format \`${format}\`` : `the name ${out} does not tell the format`;
  throw new InputError(`${fault}\n  hint: give \`--format\` one of ${formats.join(', ')}`);
}

export function readTemplate(path: string | undefined): string | undefined {
  try {
    return path === undefined ? undefined : new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new InputError(`cannot read the template ${path}: ${messageOf(error)}`);
  }
}

/** Refuses to overwrite an input file, also when it is reached through a link. */
function refuseToReplace(target: Stats, inputs: string[]): void {
  if (!target.isFile()) throw new Error('it is a folder or a device, and `--out` takes the name of a file');
  for (const input of inputs) {
    const { dev, ino } = statSync(statSync(input).isDirectory() ? join(input, RESULTS_FILE) : input);
    if (dev === target.dev && ino === target.ino) throw new Error('it is one of the inputs');
  }
}

function writingTo(out: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`cannot write ${out}: ${messageOf(error)}`);
  }
}

/** Refuses an `--out` that is one of the inputs or a record of any run, or that cannot be written. */
export function checkDestination({ out, template }: OutputFlags, inputs: string[]): void {
  if (out === undefined) return;
  writingTo(out, () => {
    const target = statSync(out, { throwIfNoEntry: false });
    if (target) refuseToReplace(target, template === undefined ? inputs : [...inputs, template]);
    protectRecords(out, 'other');
    makeFolder(dirname(out));
    accessSync(dirname(out), constants.W_OK);
  });
}

/** Writes to the file that `--out` names, which must not be an input, or else to standard output. */
export async function deliver(rendered: Rendered, flags: OutputFlags, inputs: string[]): Promise<void> {
  const { out } = flags;
  if (out === undefined) {
    process.stdout.write(rendered.text);
    return;
  }
  checkDestination(flags, inputs);
  writingTo(out, () => save(rendered, out));
  process.stderr.write(`Wrote ${out}\n`);
}

export function wantsColor({ out }: OutputFlags): boolean {
  return out === undefined && process.stdout.isTTY === true && process.stdout.hasColors();
}
