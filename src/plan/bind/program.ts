import { existsSync, statSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { fail, type Location } from '../../protocol/diagnostic.js';
import { parseType, typeName } from '../../protocol/element.js';
import { InputError } from '../../protocol/errors.js';
import type { ProgramPlan } from '../../protocol/steps/launch.js';
import { Files, hashOf, shown } from '../../suite/files.js';
import { withLocation } from '../../suite/load.js';
import type { Path, ProgramSpec, Text } from '../../suite/model.js';
import { unwrapped } from '../../suite/raw-string.js';
import { allKnown, type Binder } from './binder.js';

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
}

interface Source {
  text: string;
  hash: string;
  folders: string[];
  /** Whether it includes a header through a macro, which the hash cannot cover. */
  hidesHeaders: boolean;
  binary?: ProgramPlan['binary'];
}

/** Makes the compiler's messages point at the user's own file and line. */
function placed(file: string, line: number, text: string): string {
  return `#line ${line} ${JSON.stringify(file)}\n${text}\n`;
}

const INCLUDE = /^([ \t]*#[ \t]*include[ \t]*)["<]([^">\n]+)[">]/gm;

function findHeader(name: string, folders: string[]): string | undefined {
  return folders.map((folder) => resolve(folder, name)).find(existsSync);
}

/** Names each header by its whole path, since some drivers take no `-I` of a folder with a space in it. */
function withHeaderPaths(text: string, folders: string[]): string {
  return text.replace(INCLUDE, (all, directive: string, name: string) => {
    const path = findHeader(name, folders);
    return path && !/["\n]/.test(path) ? `${directive}"${path.replaceAll(sep, '/')}"` : all;
  });
}

/** The texts of the headers that a source may include, directly or not. */
function headersOf(
  text: string,
  folders: string[],
  files: Files,
  found: Map<string, string> = new Map(),
): Map<string, string> {
  for (const [, , name = ''] of text.matchAll(INCLUDE)) {
    const path = findHeader(name, folders);
    if (!path || found.has(path)) continue;
    found.set(path, files.text(path, 'source'));
    headersOf(files.text(path, 'source'), [dirname(path), ...folders], files, found);
  }
  return found;
}

function assemble(
  parts: { file: string; line: number; text: string }[],
  folders: string[],
  files: Files,
): Source {
  const texts = parts.map(({ text }) => text);
  const headers = headersOf(texts.join('\n'), folders, files);
  const text = parts
    .map((part) => placed(part.file, part.line, withHeaderPaths(part.text, folders)))
    .join('');
  return {
    text,
    hash: hashOf(...texts, ...headers.values()),
    hidesHeaders: [...texts, ...headers.values()].some((each) => /^[ \t]*#[ \t]*include[ \t]+\w/m.test(each)),
    folders: /^[ \t]*#[ \t]*include/m.test(text) ? [...new Set(folders)] : [],
  };
}

function joined(paths: string[], searched: string[], files: Files): Source {
  const parts = paths.map((path) => ({
    file: shown(path),
    line: 1,
    text: unwrapped(files.text(path, 'source')),
  }));
  return assemble(parts, [...paths.map(dirname), ...searched], files);
}

/** An entry of `source` that ends in a slash is a folder of headers. */
function isFolder({ text }: Path): boolean {
  return text.endsWith('/');
}

export function requireFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw new InputError(`there is no folder ${shown(path)}`);
}

function bindSource(binder: Binder, { source }: ProgramSpec, at: Location): Source | undefined {
  const { files } = binder.shared;
  if (!source || ('files' in source && source.files.every(isFolder))) {
    return binder.attempt(() =>
      fail(at, 'this kernel has no source', 'give the benchmark or the step a `source`, `code` or `binary`'),
    );
  }
  if ('binary' in source) {
    return binder.file(source.binary, (path, reader) => {
      const binary = { file: shown(path), bytes: reader.binary(path) };
      return { text: '', hash: reader.hashes.get(path) as string, folders: [], hidesHeaders: false, binary };
    });
  }
  if ('code' in source) {
    const { file, line, column } = source.code.at;
    const read = (): Source =>
      assemble([{ file, line, text: source.code.text }], [dirname(resolve(file))], files);
    return binder.attempt(() =>
      files.once(`code ${file} ${line} ${column}`, () => withLocation(source.code.at, read)),
    );
  }
  const searched = allKnown(
    source.files.filter(isFolder).map((folder) => binder.file(folder, requireFolder)),
  );
  const paths = allKnown(
    source.files
      .filter((file) => !isFolder(file))
      .map((file) =>
        binder.file(file, (path, reader) => {
          const text = reader.text(path, 'source');
          // The headers of the files that are used are read below, when those are joined.
          if (reader !== files)
            reader.once(`headers ${path}`, () =>
              headersOf(text, [dirname(path), ...(searched ?? [])], reader),
            );
          return path;
        }),
      ),
  );
  if (!paths || !searched) return undefined;
  const read = (): Source => joined(paths, searched, files);
  return binder.attempt(() =>
    files.once(`source ${[...paths, ...searched].join('\n')}`, () => withLocation(at, read)),
  );
}

function programOf(
  source: Source,
  defines: (Define & { file: string; line: number })[],
  options: string,
  target?: string,
): BoundProgram {
  const lines = defines.map((each) => ({
    ...each,
    text: `#define ${each.name} ${each.value.replaceAll('\n', '\\\n')}\n`,
  }));
  const hash = hashOf(source.hash, ...lines.map(({ text }) => text), ...(target ? [target] : []));
  const includes = source.folders.map((folder) => `-I ${/\s/.test(folder) ? `"${folder}"` : folder}`);
  // Drivers cache builds by source text, and would miss a changed header but for the hash.
  const text = `// ${source.hash}\n${lines.map(({ file, line, text }) => placed(file, line, text)).join('')}${source.text}`;
  // The same text in another folder may then be another program.
  const key = [hash, options, ...(source.hidesHeaders ? includes : [])].join(' ');
  return {
    plan: {
      key,
      source: text,
      textHash: source.hash,
      options: [...includes, options].join(' ').trim(),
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
  const program = programOf(joined(paths, searched, files), lines, options).plan;
  const headers = [...files.hashes.keys()].filter((path) => !paths.includes(path));
  return { program, text: [...headers.map((path) => files.text(path, 'source')), program.source].join('\n') };
}

function bindTarget(binder: Binder, target: Text): string | undefined {
  return binder.parsed(target, (name) =>
    /^(sm_\d+[a-z]?)?$/.test(name)
      ? name
      : fail(target.at, `\`${name}\` is not a PTX target`, 'one looks like `sm_90a`'),
  );
}

export function bindProgram(binder: Binder, spec: ProgramSpec, at: Location): BoundProgram | undefined {
  const source = bindSource(binder, spec, at);
  const options = spec.options ? binder.text(spec.options)?.trim().replace(/\s+/g, ' ') : '';
  const defines = allKnown(
    [...spec.defines].map(([name, text]) =>
      binder.parsed(text, (value) => {
        const type = parseType(value);
        return { ...text.at, name, value: type ? typeName(type) : value.trim().replaceAll('\\\n', '\n') };
      }),
    ),
  );
  const target = spec.target ? bindTarget(binder, spec.target) : '';
  if (!source || !defines || options === undefined || target === undefined) return undefined;
  return programOf(source, defines, options, target || undefined);
}
