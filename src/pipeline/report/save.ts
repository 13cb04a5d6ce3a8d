import { dirname, join } from 'node:path';
import { makeFolder, replaceFile } from '../results/folder.js';
import { isFreeFor, withChecksum } from '../results/own-files.js';
import type { Rendered } from './markdown.js';

/** A user's file that has the name of one of the report's charts. */
export function fileInTheWay({ files }: Rendered, folder: string): string | undefined {
  return Object.keys(files)
    .map((name) => join(folder, name))
    .find((path) => !isFreeFor('chart', path));
}

/** Writes a report and its files, the report last, so that it never refers to a file that is not there. */
export function save(rendered: Rendered, path: string): void {
  const folder = dirname(path);
  makeFolder(folder);
  const other = fileInTheWay(rendered, folder);
  if (other)
    throw new Error(
      `a chart would replace ${other}, which bench did not write\n  hint: move that file, or give the report another name`,
    );
  for (const [name, content] of Object.entries(rendered.files)) replaceFile(join(folder, name), content);
  replaceFile(path, withChecksum(rendered.text));
}
