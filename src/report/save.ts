import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Rendered } from './markdown.js';

/** Writes a report and its files, the report last, so that it never refers to a file that is not there. */
export async function save({ text, files }: Rendered, path: string): Promise<void> {
  const folder = dirname(path);
  await mkdir(folder, { recursive: true });
  await Promise.all(
    Object.entries(files).map(([name, content]) => writeFileAtomic(join(folder, name), content)),
  );
  await writeFileAtomic(path, text);
}
