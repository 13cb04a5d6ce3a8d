import { dirname, join } from 'node:path';
import { makeFolder, replaceFile } from '../results/folder.js';
import type { Rendered } from './markdown.js';

/** Writes a report and its files, the report last, so that it never refers to a file that is not there. */
export function save({ text, files }: Rendered, path: string): void {
  const folder = dirname(path);
  makeFolder(folder);
  for (const [name, content] of Object.entries(files)) replaceFile(join(folder, name), content);
  replaceFile(path, text);
}
