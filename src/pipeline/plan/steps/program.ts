import { isAbsolute, resolve } from 'node:path';
import { suggest } from '../../../core/expression/fault.js';
import { parse } from '../../../core/expression/syntax/parse.js';
import { namesIn } from '../../../core/expression/syntax/tree.js';
import { fail, SuiteError } from '../../../core/protocol/diagnostic.js';
import { spell, type Value } from '../../../core/protocol/expression.js';
import { PARAMETERS_FILE, type ProgramStep } from '../../../core/protocol/steps/program.js';
import { isFile, programFiles } from '../../../core/protocol/system.js';
import { withLocation } from '../../suite/load.js';
import type { Benchmark } from '../../suite/model.js';
import type { Path } from '../../suite/model-parts.js';
import { flatten } from '../../suite/steps/index.js';
import type { ProgramStepSpec } from '../../suite/steps/program.js';
import { allKnown, type Binder } from '../bind/binder.js';
import { scanned } from '../fills/file.js';
import { bufferOf, type StepContext } from './context.js';

/** Throws unless none of these benchmarks would start a program. */
export function refusePrograms(benchmarks: Benchmark[]): void {
  const steps = benchmarks.flatMap(({ setup, reference }) => flatten([...setup, ...reference]));
  const step = steps.find(({ kind }) => kind === 'program');
  const hint = 'if you trust the suite, add --allow-programs; the library takes `allowPrograms: true`';
  if (step)
    throw new SuiteError([{ at: step.at, message: 'this step would run a program with your rights', hint }]);
}

/**
 * A word of the command, with the hash of the file that it names. `own` are the files of the scratch folder.
 * An executable with a full path is the machine's, and may differ between those that share a run.
 */
function bindWord(
  word: Path,
  first: boolean,
  own: string[],
  binder: Binder,
): { text: string; hash?: string } | undefined {
  const { files } = binder.shared;
  return binder.parsed(word, (text) => {
    const [option = ''] = /^--?\w[\w-]*=/.exec(text) ?? [];
    const name = text.slice(option.length);
    if ((first && isAbsolute(text)) || own.includes(name)) return { text };
    const named = resolve(word.folder, name);
    const path = (first ? programFiles(named) : [named]).find((each) =>
      files.once(`is file ${each}`, () => isFile(files.provided(each))),
    );
    if (!path) return { text };
    return {
      text: option + path,
      hash: files.once(`hash ${path}`, () => withLocation(word.at, () => scanned(path, files).hash)),
    };
  });
}

/** The names that the program sees: those that it depends on, and the `let` values that need no others. */
function namesSeen({ depends }: ProgramStepSpec, { axes, lets }: Benchmark): string[] {
  const all = [...axes.flatMap(({ names }) => names), ...lets].map(({ name }) => name);
  if (!depends) return all;
  for (const { text, at, broken } of depends)
    if (!all.includes(text) && !broken)
      fail(at, `\`${text}\` is not a parameter or \`let\` value`, suggest(text, all));
  const seen = new Set(depends.map(({ text }) => text));
  for (const { name, value } of lets)
    if (namesIn(parse(value)).every((used) => seen.has(used) || !all.includes(used))) seen.add(name);
  return all.filter((name) => seen.has(name));
}

/** Integers keep every digit, and floats their point. Python reads `NaN` and `Infinity`. */
function jsonOf(value: Value): string {
  if (typeof value === 'string') return JSON.stringify(value);
  return typeof value === 'number' && Number.isFinite(value) ? spell(value) : String(value);
}

export function bind(spec: ProgramStepSpec, context: StepContext): ProgramStep[] | undefined {
  const { binder, benchmark, base } = context;
  const [inputs, outputs] = [spec.inputs, spec.outputs].map((list) =>
    allKnown(list.map((buffer) => bufferOf(buffer, context)?.name)),
  );
  const own = [PARAMETERS_FILE, ...benchmark.buffers.map(({ name }) => `${name}.npy`)];
  const words = allKnown(spec.command.map((word, place) => bindWord(word, place === 0, own, binder)));
  const entries = namesSeen(spec, benchmark).map((name) => {
    const binding = binder.scope.lookup(name);
    const value = binding && 'constant' in binding ? binding.constant : undefined;
    return value === undefined ? undefined : `${JSON.stringify(name)}: ${jsonOf(value)}`;
  });
  const parameters = allKnown(entries)?.join(', ');
  if (!inputs || !outputs || !words || parameters === undefined) return undefined;
  return [
    {
      ...base,
      kind: 'program',
      command: words.map(({ text }) => text),
      hashes: words.flatMap(({ hash }) => hash ?? []),
      inputs,
      outputs,
      parameters: `{${parameters}}\n`,
    },
  ];
}
