// Finds the headers that a compiler may read. Conditions such as `#if` are not worked out, so every branch counts.

import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { isFile } from '../../../core/protocol/system.js';
import type { Files } from '../../suite/files.js';
import { fileNamesOf, type Macro, macrosIn } from './macros.js';

export const INCLUDE = /^([ \t]*#[ \t]*include[ \t]*)["<]([^">\n]+)[">]/gm;
/** Any directive that reads a file, or asks whether there is one, in a text without comments. */
const ANY_INCLUDE = /^[ \t]*#[ \t]*(include_next|include|import)\b(.*)|\b__has_include\s*\((.*?)\)/gm;
const STRING_OR_COMMENT = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"|'\\?.')|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
/** An option of the compiler with a path: a folder of headers, or a header to begin with. */
const PATH_OPTION = /(?<!\S)(-I|-isystem|-iquote|-idirafter|-include|-imacros)\s*(?:"([^"]+)"|(\S+))/g;
const DEFINE_OPTION = /(?<!\S)-D\s*([\w(),]+)=(\S*)/g;

/** As the system finds it: `..` leads out of the folder that a link points to. */
function pathFrom(folder: string, name: string): string {
  const plain = resolve(folder, name);
  if (!name.includes('..')) return plain;
  const real = (path: string): string => (existsSync(path) ? realpathSync(path) : path);
  const followed = resolve(real(folder), name);
  return real(dirname(plain)) === real(dirname(followed)) ? plain : followed;
}

function findHeader(name: string, folders: string[], files: Files): string | undefined {
  return folders.map((folder) => pathFrom(folder, name)).find((path) => existsSync(files.provided(path)));
}

/** Names each header by its whole path, since some drivers take no `-I` of a folder with a space in it. */
export function withHeaderPaths(text: string, folders: string[], files: Files): string {
  return text.replace(INCLUDE, (all, directive: string, name: string) => {
    const path = findHeader(name, folders, files);
    return path && !/["\n]/.test(path) ? `${directive}"${path.replaceAll(sep, '/')}"` : all;
  });
}

/** The texts of the headers that a source names in its own folders, directly or not. */
export function headersOf(
  text: string,
  folders: string[],
  files: Files,
  found: Map<string, string> = new Map(),
): Map<string, string> {
  for (const [, , name = ''] of text.matchAll(INCLUDE)) {
    const path = findHeader(name, folders, files);
    if (!path || found.has(path)) continue;
    found.set(path, files.text(path, 'source'));
    headersOf(files.text(path, 'source'), [dirname(path), ...folders], files, found);
  }
  return found;
}

export function quotedPath(path: string): string {
  return /\s/.test(path) ? `"${path}"` : path;
}

export function hasPaths(options: string): boolean {
  return options.search(PATH_OPTION) >= 0;
}

export function withOptionPaths(options: string, moved: (path: string) => string): string {
  return options.replace(
    PATH_OPTION,
    (_, option: string, quoted?: string, plain?: string) =>
      `${option} ${quotedPath(moved(quoted ?? plain ?? ''))}`,
  );
}

/** The options with each of their paths leading into the tree that `files` reads. */
export function withPathsMoved(options: string, { tree }: Files): string {
  return tree?.moved ? withOptionPaths(options, tree.moved.bind(tree)) : options;
}

interface Directive {
  /** What follows `#include`: a name in quotes or brackets, or macros. */
  operand: string;
  /** Whether it goes on past the first folder that has the name. */
  next: boolean;
}

interface Scanned {
  directives: Directive[];
  macros: Map<string, Macro[]>;
}

function scan(text: string): Scanned {
  const bare = text.replace(/\\\r?\n/g, '').replace(STRING_OR_COMMENT, (_, string) => string ?? ' ');
  const directives = Array.from(bare.matchAll(ANY_INCLUDE), ([, word, operand, asked]) => ({
    operand: (operand ?? asked ?? '').trim(),
    next: word === 'include_next',
  }));
  return { directives, macros: macrosIn(bare) };
}

/** What a compiler is given. The options hold every folder to search, and `defines` is a text of `#define` lines. */
export interface Build {
  source: { text: string; hash: string; folders: string[] };
  defines: string;
  options: string;
}

export interface Reached {
  paths: string[];
  /** Whether macros name any header. */
  hidden: boolean;
}

/** The options with a path, as `-I` and its folder. */
function pathsIn(options: string): { isHeader: boolean; path: string }[] {
  return Array.from(options.matchAll(PATH_OPTION), ([, option = '', quoted, plain]) => ({
    isHeader: ['-include', '-imacros'].includes(option),
    path: quoted ?? plain ?? '',
  }));
}

/** The files that a name may mean. `beside` is the folder of the header that holds the directive. */
type Search = (name: string, directive: Directive, beside?: string) => string[];

function searchOf(options: string, files: Files): Search {
  const working = files.tree?.workingFolder ?? process.cwd();
  const folders = pathsIn(options).flatMap(({ isHeader, path }) => (isHeader ? [] : resolve(working, path)));
  const has = (path: string): boolean => files.once(`is header ${path}`, () => isFile(files.provided(path)));
  return (name, { operand, next }, beside) => {
    const within = (searched: string[]): string[] => {
      const paths = searched.map((folder) => pathFrom(folder, name));
      return next ? paths.filter(has) : [paths.find(has) ?? []].flat();
    };
    const near = beside && !operand.startsWith('<') ? within([beside]) : [];
    if (near.length > 0 && operand.startsWith('"') && !next) return near;
    // PoCL searches the working folder before the others, but no standard says so. So a header found either way counts.
    return [...near, ...within(folders), ...within([working])];
  };
}

/** The options that define macros and include headers, as the lines that they stand for. */
function preambleOf(options: string): string {
  const defined = Array.from(
    options.matchAll(DEFINE_OPTION),
    ([, name, value = '']) => `#define ${name} ${value.replaceAll('\\"', '"')}\n`,
  );
  const forced = pathsIn(options).flatMap(({ isHeader, path }) => (isHeader ? `#include "${path}"\n` : []));
  return [...defined, ...forced].join('');
}

/** Adds to `asked` each name whose definitions the result depends on. */
function follow({ source, defines, options }: Build, files: Files, asked: Set<string>): Reached {
  const search = searchOf(options, files);
  const texts: (Scanned & { folder?: string })[] = [
    scan(preambleOf(options) + defines),
    files.once(`directives of ${source.hash} ${source.folders}`, () => scan(source.text)),
  ];
  const paths = new Set<string>();
  let hidden = false;
  const definitions = (name: string): Macro[] => {
    asked.add(name);
    return texts.flatMap(({ macros }) => macros.get(name) ?? []);
  };
  const namesIn = ({ operand }: Directive): string[] => {
    const [, name] = /^["<](.+?)[">]/.exec(operand) ?? [];
    hidden ||= !name;
    return name ? [name] : fileNamesOf(operand, definitions);
  };
  let known: number;
  // A later header may define the macro through which an earlier one includes another.
  do {
    known = paths.size;
    for (const { directives, folder } of texts) {
      const found = directives.flatMap((each) => namesIn(each).flatMap((name) => search(name, each, folder)));
      for (const path of found) {
        if (paths.has(path)) continue;
        paths.add(path);
        texts.push({
          ...files.once(`directives in ${path}`, () => scan(files.header(path))),
          folder: dirname(path),
        });
      }
    }
  } while (hidden && paths.size > known);
  return { paths: [...paths], hidden };
}

/** All the headers that a driver may read for a build: also through its options and macros, and in the working folder. */
export function reachedHeaders(build: Build, files: Files): Reached {
  const { source, defines, options } = build;
  const { asked, known } = files.once(
    `reached ${JSON.stringify([source.hash, source.folders, pathsIn(options)])}`,
    () => ({ asked: new Set<string>(), known: new Map<string, Reached>() }),
  );
  // Thousands of cases may differ in their macros, but seldom in one that names a header.
  const keyOf = (): string =>
    JSON.stringify(
      asked.size > 0 ? [...macrosIn(preambleOf(options) + defines)].filter(([name]) => asked.has(name)) : [],
    );
  const reached = known.get(keyOf()) ?? follow(build, files, asked);
  known.set(keyOf(), reached);
  return reached;
}
