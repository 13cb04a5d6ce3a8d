// A source with its defines, options and target: the program that a worker builds.

import { fail, type Location } from '../../../core/protocol/diagnostic.js';
import { parseType, typeName } from '../../../core/protocol/element.js';
import { InputError } from '../../../core/protocol/errors.js';
import type { ProgramPlan } from '../../../core/protocol/steps/launch.js';
import { Files, hashOf } from '../../suite/files.js';
import { withLocation } from '../../suite/load.js';
import type { ProgramSpec, Text } from '../../suite/model-parts.js';
import { allKnown, type Binder } from './binder.js';
import { hasPaths, quotedPath, reachedHeaders, withPathsMoved } from './headers.js';
import { withoutMacro } from './macros.js';
import { bindSource, joined, placed, type Source } from './source.js';

export interface BoundProgram {
  plan: ProgramPlan;
  /** Of the sources, headers and defines, whatever their paths. */
  hash: string;
  /** As the suite gives them. */
  options: string;
  defines: Define[];
}

export interface Define {
  /** With its parameters, if it has any. */
  name: string;
  value: string;
  /** Whether the source's own definition is left out. */
  replaces?: boolean;
}

/** All the options of a build, with the source's folders. */
function optionsFor({ folders }: Source, options: string, files: Files): string {
  return [...folders.map((folder) => `-I ${quotedPath(folder)}`), withPathsMoved(options, files)]
    .join(' ')
    .trim();
}

/** The hashes of the headers that the driver finds beyond the source's own, and whether macros name any. */
function furtherHeaders(
  source: Source,
  defines: string,
  options: string,
  files: Files,
): { hashes: string[]; hidden: boolean } {
  // Most programs include nothing, and a search binds thousands of them.
  if (source.binary || (source.folders.length === 0 && !hasPaths(options)))
    return { hashes: [], hidden: false };
  const build = { source, defines, options: optionsFor(source, options, files) };
  const { paths, hidden } = reachedHeaders(build, files);
  const further = paths.filter((path) => !source.headers.has(path));
  return { hashes: further.map((path) => files.hashes.get(path) as string), hidden };
}

function lineOf({ name, value }: Define): string {
  return `#define ${name} ${value.replaceAll('\n', '\\\n')}\n`;
}

function programOf(
  source: Source,
  defines: (Define & { file: string; line: number })[],
  options: string,
  files: Files,
  target?: string,
): BoundProgram {
  const lines = defines.map(lineOf);
  const { hashes, hidden } = furtherHeaders(source, lines.join(''), options, files);
  // Stored results have this hash, so it must stay as it is for a program whose options name no path.
  const hash = hashOf(
    source.hash,
    ...lines,
    ...(target ? [target] : []),
    ...(hasPaths(options) ? hashes : []),
  );
  // Drivers cache builds by source text, and would miss a changed header but for the hashes.
  const stamp = `// ${[source.hash, ...hashes].join(' ')}\n`;
  const text =
    stamp + defines.map((each) => placed(each.file, each.line, lineOf(each))).join('') + source.text;
  const allOptions = optionsFor(source, options, files);
  const workingFolder = files.tree?.workingFolder;
  // A header that a macro names may be missed, so the same text in another folder may be another program.
  const key = [hash, ...hashes, ...(hidden ? [allOptions, workingFolder] : [options])].join(' ');
  return {
    plan: {
      key,
      source: text,
      textHash: stamp,
      options: allOptions,
      workingFolder,
      binary: source.binary,
      target,
    },
    hash,
    options,
    defines,
  };
}

/** The program that a benchmark with these sources, folders of headers, defines and options would have, and all its text. */
export function programOfFiles(
  paths: string[],
  searched: string[],
  defines: Map<string, string>,
  options: string,
): { program: ProgramPlan; text: string } {
  const lines = [...defines].map(([name, value]) => ({ file: `-D${name}`, line: 1, name, value }));
  const files = new Files();
  const program = programOf(joined(paths, searched, files), lines, options, files).plan;
  const headers = [...files.hashes.keys()].filter((path) => !paths.includes(path));
  return { program, text: [...headers.map((path) => files.header(path)), program.source].join('\n') };
}

function bindTarget(binder: Binder, target: Text): string | undefined {
  return binder.parsed(target, (name) =>
    /^(sm_\d+[a-z]?)?$/.test(name)
      ? name
      : fail(target.at, `\`${name}\` is not a PTX target`, 'one looks like `sm_90a`'),
  );
}

/** Reads the headers that a program may have on some device, so that the plan's hashes cover them. */
function readPossibleHeaders(binder: Binder, sources: Source[], { defines, options }: ProgramSpec): void {
  const { files, allBranches } = binder.shared;
  if (allBranches) return;
  const possible = ({ text }: Text): string[] => {
    const spellings = binder.spellings(text);
    return spellings.length > 0 ? spellings : [text];
  };
  const lines = [...defines].flatMap(([name, text]) =>
    possible(text).map((value) => lineOf({ name, value })),
  );
  for (const source of sources) {
    for (const each of options ? possible(options) : ['']) {
      try {
        furtherHeaders(source, lines.join(''), each, files.candidates);
      } catch (error) {
        // A header that cannot be read is a fault only on a device that reaches it.
        if (!(error instanceof InputError)) throw error;
      }
    }
  }
}

function redefined(source: Source, { defines }: ProgramSpec): Source {
  let { text, hash } = source;
  for (const [macro, { replaces, at }] of defines) {
    if (!replaces) continue;
    const [before, [name = '']] = [text, macro.split('(')];
    [text, hash] = [withoutMacro(text, name), hashOf(hash, name)];
    if (text === before)
      fail(
        at,
        `the source has no \`#define ${name}\` to replace`,
        'move it to `defines`; or if a header defines it, name that header under `source`',
      );
  }
  return { ...source, text, hash };
}

export function bindProgram(binder: Binder, spec: ProgramSpec, at: Location): BoundProgram | undefined {
  const candidates: Source[] = [];
  const source = bindSource(binder, spec, at, candidates);
  const options = spec.options ? binder.text(spec.options)?.trim().replace(/\s+/g, ' ') : '';
  const defines = allKnown(
    [...spec.defines].map(([name, text]) =>
      binder.parsed(text, (value) => {
        const type = parseType(value);
        return {
          ...text.at,
          name,
          replaces: text.replaces,
          value: type ? typeName(type) : value.trim().replaceAll('\\\n', '\n'),
        };
      }),
    ),
  );
  const target = spec.target ? bindTarget(binder, spec.target) : '';
  if (!source || !defines || options === undefined || target === undefined) {
    readPossibleHeaders(binder, source ? [source] : candidates, spec);
    return undefined;
  }
  const read = (): BoundProgram =>
    programOf(redefined(source, spec), defines, options, binder.shared.files, target || undefined);
  return binder.attempt(() => withLocation(spec.options?.at ?? at, read));
}
