// `bench init`

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, parse, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../core/protocol/errors.js';
import { type FoundDevice, selectDevices, surveyDevices } from '../../pipeline/devices/discover.js';
import { overrides } from '../../pipeline/plan/bind/macros.js';
import { programOfFiles } from '../../pipeline/plan/bind/program.js';
import { requireFolder } from '../../pipeline/plan/bind/source.js';
import { picomatch } from '../../pipeline/plan/plan.js';
import { writing } from '../../pipeline/results/folder.js';
import { Faults } from '../../pipeline/suite/faults.js';
import { printSuite } from '../../pipeline/suite/yaml/print-yaml.js';
import { readYaml } from '../../pipeline/suite/yaml/read-yaml.js';
import { field } from '../../pipeline/suite/yaml/tree.js';
import { parseBuildOptions } from './build-options.js';
import { draftBenchmark, draftSuite, type Kernel } from './draft.js';
import { EXAMPLE } from './example.js';
import { KernelText } from './kernel-text.js';
import { readSignatures, type Signatures } from './signatures.js';
import { describeFailure, tryDraft } from './try-draft.js';

const SCHEMA = fileURLToPath(new URL('../../../schemas/suite.schema.json', import.meta.url));

export interface InitOptions {
  /** Macros, by name. */
  define?: Map<string, string>;
  /** Folders of headers. */
  include?: string[];
  /** For the compiler. Macros and folders among them count as `define` and `include`. */
  options?: string;
  /** Globs on the names of the kernels to take. Default: all. */
  kernel?: string[];
  /** The suite to write. Default: the last file's name with `.yaml`, in the working folder. */
  out?: string;
  /** Chooses the device whose compiler is asked. Default: the first. */
  device?: string;
}

function pathFrom(suite: string, target: string): string {
  return relative(dirname(resolve(suite)), target).replaceAll(sep, '/');
}

/** Lets an editor check the suite as it is typed. */
function schemaLine(suite: string): string {
  return `# yaml-language-server: $schema=${encodeURI(pathFrom(suite, SCHEMA))}\n`;
}

interface Draft {
  text: string;
  /** What was guessed, and what was left out. */
  notes: string[];
  /** What is to be filled in before it runs. */
  faults: string[];
}

function matches(kernel: string, globs: string[] = []): boolean {
  return globs.length === 0 || picomatch().isMatch(kernel, globs);
}

function chosenKernels({ kernels, text }: Signatures, files: string[], globs: string[] = []): Kernel[] {
  if (kernels.length === 0)
    throw new InputError(
      `${files.join(', ')} ${files.length > 1 ? 'have' : 'has'} no kernel\n  hint: a kernel is a function declared \`kernel void\`. If an #if hides it, give the macro with -D`,
    );
  const unmatched = globs.find((glob) => !kernels.some(({ name }) => picomatch().isMatch(name, glob)));
  if (unmatched)
    throw new InputError(
      `--kernel ${unmatched}: there is no such kernel\n  hint: there are ${kernels.map(({ name }) => name).join(', ')}`,
    );
  return kernels
    .filter(({ name }) => matches(name, globs))
    .map((description) => ({ description, text: new KernelText(text, description.name), retries: 0 }))
    .sort((a, b) => a.text.start - b.text.start);
}

async function draftFor(files: string[], suite: string, options: InitOptions): Promise<Draft> {
  const { kernel: globs, device: selector } = options;
  const build = parseBuildOptions(options.options ?? '');
  const define = new Map([...build.macros, ...(options.define ?? [])]);
  const include = [...(options.include ?? []), ...build.folders];
  const paths = files.map((file) => resolve(file));
  const folders = include.map((folder) => requireFolder(resolve(folder)));
  const sources = [
    ...paths.map((path) => pathFrom(suite, path)),
    ...folders.map((folder) => `${pathFrom(suite, folder) || '.'}/`),
  ];
  const device = selectDevices(
    await surveyDevices(),
    selector === undefined ? [] : [selector],
  )[0] as FoundDevice;
  const signatures = await readSignatures(
    paths,
    { macros: define, folders, rest: build.rest },
    device,
    (name) => matches(name, globs),
  );
  const macros = new Map([...define, ...signatures.guessed]);
  const kernels = chosenKernels(signatures, files, globs);
  const usable = kernels.filter((kernel) => draftBenchmark(kernel, macros).body);
  const { source } = programOfFiles(paths, folders, new Map(), build.rest).program;
  const redefined = [...define.keys()].filter((name) => overrides(source, name));
  const program = { sources, macros, redefined, options: build.rest };
  const failures = await tryDraft(usable, program, dirname(suite), device.facts.id);
  const benchmarks = kernels.map((kernel) => draftBenchmark(kernel, macros));
  const notes = benchmarks.flatMap((each) => each.notes);
  if (usable.length === 0) throw new InputError(notes.join('\n'));
  const text = schemaLine(suite) + printSuite(draftSuite(program, benchmarks));
  const written = field(readYaml(suite, text, new Faults()), 'benchmarks');
  return {
    text,
    notes: [
      ...[...signatures.guessed].map(
        ([name, value]) => `${name}, which the file does not define, is ${value}`,
      ),
      ...notes,
    ],
    faults: benchmarks.flatMap((each) => {
      const failure = failures.find(({ benchmark }) => benchmark === each.name);
      return failure ? describeFailure(failure, each, field(written, each.name)) : [];
    }),
  };
}

/** Writes a new suite, and says where and what it guessed. */
export async function init(
  files: string[],
  options: InitOptions,
): Promise<Omit<Draft, 'text'> & { path: string }> {
  const path = options.out ?? `${parse(files.at(-1) ?? 'example').name}.yaml`;
  if (existsSync(path))
    throw new InputError(
      `${path} already exists, and is left as it is\n  hint: name another file with --out`,
    );
  const { text, notes, faults } =
    files.length === 0
      ? { text: schemaLine(path) + EXAMPLE, notes: [], faults: [] }
      : await draftFor(files, path, options);
  writing(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
  });
  return { path, notes, faults };
}
