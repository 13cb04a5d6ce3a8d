// A kernel's text or binary, read from the files or the `code` that a suite names.

import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fail, type Location } from '../../../core/protocol/diagnostic.js';
import { InputError } from '../../../core/protocol/errors.js';
import type { ProgramPlan } from '../../../core/protocol/steps/launch.js';
import { type Files, hashOf, shown } from '../../suite/files.js';
import { withLocation } from '../../suite/load.js';
import type { Path, ProgramSpec } from '../../suite/model-parts.js';
import { unwrapped } from '../../suite/raw-string.js';
import { allKnown, type Binder } from './binder.js';
import { headersOf, withHeaderPaths } from './headers.js';

export interface Source {
  text: string;
  hash: string;
  folders: string[];
  /** The paths of the headers that `hash` covers. */
  headers: Set<string>;
  binary?: ProgramPlan['binary'];
}

/** Makes the compiler's messages point at the user's own file and line. */
export function placed(file: string, line: number, text: string): string {
  return `#line ${line} ${JSON.stringify(file)}\n${text}\n`;
}

function assemble(
  parts: { file: string; line: number; text: string }[],
  folders: string[],
  files: Files,
): Source {
  const texts = parts.map(({ text }) => text);
  const headers = headersOf(texts.join('\n'), folders, files);
  const text = parts
    .map((part) => placed(part.file, part.line, withHeaderPaths(part.text, folders, files)))
    .join('');
  return {
    text,
    hash: hashOf(...texts, ...headers.values()),
    headers: new Set(headers.keys()),
    folders: /^[ \t]*#[ \t]*include/m.test(text) ? [...new Set(folders)] : [],
  };
}

export function joined(paths: string[], searched: string[], files: Files): Source {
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

/** Where a device is to choose among files, each of them is added to `candidates`. */
export function bindSource(
  binder: Binder,
  { source }: ProgramSpec,
  at: Location,
  candidates: Source[],
): Source | undefined {
  const { files } = binder.shared;
  if (!source || ('files' in source && source.files.every(isFolder))) {
    return binder.attempt(() =>
      fail(at, 'this kernel has no source', 'give the benchmark or the step a `source`, `code` or `binary`'),
    );
  }
  if ('binary' in source) {
    return binder.file(source.binary, (path, reader) => {
      const binary = { file: shown(path), bytes: reader.binary(path) };
      return {
        text: '',
        hash: reader.hashes.get(path) as string,
        folders: [],
        headers: new Set<string>(),
        binary,
      };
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
          const folders = [dirname(path), ...(searched ?? [])];
          const candidate = (): Source => {
            const headers = new Set(headersOf(text, folders, reader).keys());
            return { text: unwrapped(text), hash: hashOf(text), folders, headers };
          };
          if (reader !== files) candidates.push(reader.once(`headers ${path}`, candidate));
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
