// Asks a device's compiler what kernels some files have.

import { InputError, messageOf } from '../../core/protocol/errors.js';
import type { Failure, KernelDescription } from '../../core/protocol/messages.js';
import { DeviceWorker } from '../../pipeline/devices/device-worker.js';
import type { FoundDevice } from '../../pipeline/devices/discover.js';
import { programOfFiles } from '../../pipeline/plan/bind/program.js';
import { shown } from '../../pipeline/suite/files.js';
import type { BuildOptions } from './build-options.js';
import { declaredStructs } from './structs.js';

/** The timeout is long because resolving each typedef takes one or two builds of the whole file. */
export const DESCRIBING = { timeout: 300e9, phase: 'build' } as const;
/** A compiler stops after some errors, so a file's missing macros may show over a few builds. */
const MOST_BUILDS = 4;
/**
 * Guesses for an undefined name in capitals, chosen by the compiler's error. 16 works as a tile size, group
 * size or vector width.
 */
const MISSING = [
  { error: /unknown type name '([A-Z][A-Z\d_]*)'/g, value: 'float' },
  { error: /undeclared identifier '(?!CLK?_)([A-Z][A-Z\d_]*)'/g, value: '16' },
];

export interface Signatures {
  kernels: KernelDescription[];
  /** The macros that the files need and nothing defines, with the values that made them build. */
  guessed: Map<string, string>;
  /** Of the files and their headers. */
  text: string;
}

function missingMacros(log: string, text: string): [string, string][] {
  return MISSING.flatMap(({ error, value }) =>
    Array.from(log.matchAll(error), ([, name = '']): [string, string] => {
      const declares = new RegExp(String.raw`[;{(]\s*${name}\s+[a-z_]`, 'i').test(text);
      return [name, declares ? 'float' : value];
    }),
  );
}

function hintFor(log: string): string {
  if (/file not found|could not open source/.test(log)) return "\n  hint: name the header's folder with -I";
  return /unknown type name|undeclared identifier|#error|implicit declaration/.test(log)
    ? '\n  hint: give a macro with -D NAME=VALUE or a later language with --options=-cl-std=CL3.0, and name the files that this one builds on ahead of it'
    : '';
}

/** Only the kernels that `isChosen` get parameters. Throws an `InputError` with the compiler's log where the files do not build. */
export async function readSignatures(
  paths: string[],
  { macros, folders, rest: options }: BuildOptions,
  device: FoundDevice,
  isChosen: (kernel: string) => boolean,
): Promise<Signatures> {
  const { text } = programOfFiles(paths, folders, macros, options);
  const structs = declaredStructs(text);
  const compiler = new DeviceWorker(device);
  const guessed = new Map<string, string>();
  let why = '';
  let found: Signatures | undefined;
  try {
    const worker = await compiler.open();
    for (let build = 0; build < MOST_BUILDS; build++) {
      const { program } = programOfFiles(paths, folders, new Map([...macros, ...guessed]), options);
      const describe = (chosen: string[]): Promise<KernelDescription[] | Failure> =>
        worker.ask('describe', { program, structs, chosen }, DESCRIBING);
      const all = await describe([]);
      const answer = Array.isArray(all) ? await describe(all.map(({ name }) => name).filter(isChosen)) : all;
      // A missing macro may stop the whole file, or only the kernels that use it.
      const log = Array.isArray(answer)
        ? answer.flatMap(({ refusal }) => refusal ?? []).join('\n')
        : answer.message;
      if (Array.isArray(answer)) found = { kernels: answer, guessed: new Map(guessed), text };
      // Keep the first log, since later builds include guessed macros.
      why ||= log;
      const before = guessed.size;
      for (const [name, value] of missingMacros(log, text))
        if (!macros.has(name) && !guessed.has(name)) guessed.set(name, value);
      if (guessed.size === before) break;
    }
  } catch (error) {
    why = messageOf(error);
  } finally {
    await compiler.close();
  }
  if (found) return found;
  throw new InputError(
    `cannot read the kernels of ${paths.map(shown).join(', ')} on ${device.facts.name}: ${why.trimEnd()}${hintFor(why)}`,
  );
}
