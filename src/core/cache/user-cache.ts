// What is kept from one run to the next. All of it can be found out again, so a cache that cannot be read or
// written only costs time.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { canWriteIn, temporaryFolder } from '../protocol/temporary.js';
import { VERSION } from '../protocol/version.js';

/** All that a kept value depends on. */
export type CacheKey = (string | Uint8Array)[];

/** Throws for a user who has no home. */
function usersFolder(): string {
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'opencl-bench');
}

/** For a file that must be written: the user's cache, or else a temporary folder with links to what that holds. */
export function cacheFolder(): string {
  let kept: string[] = [];
  try {
    const folder = usersFolder();
    if (canWriteIn(folder)) return folder;
    kept = readdirSync(folder).map((name) => join(folder, name));
  } catch {
    // The user has no cache.
  }
  const { path } = temporaryFolder('bench-cache-');
  for (const file of kept) symlinkSync(file, join(path, basename(file)));
  return path;
}

function fileOf(kind: string, key: CacheKey): string {
  const hash = createHash('sha256').update(VERSION);
  for (const part of key) hash.update('\0').update(part);
  return join(usersFolder(), kind, `${hash.digest('hex').slice(0, 32)}.json`);
}

function digestOf(json: string): string {
  return createHash('sha256').update(json).digest('hex');
}

/** Only what `keep` wrote: a file that anything else has changed does not match its digest. */
export function recall<T>(kind: string, key: CacheKey): T | undefined {
  try {
    const { digest, value } = JSON.parse(readFileSync(fileOf(kind, key), 'utf8'));
    return digest === digestOf(JSON.stringify(value)) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function keep(kind: string, key: CacheKey, value: unknown): void {
  try {
    const file = fileOf(kind, key);
    for (const folder of [dirname(usersFolder()), usersFolder(), dirname(file)])
      if (!existsSync(folder)) mkdirSync(folder);
    writeFileSync(file, JSON.stringify({ digest: digestOf(JSON.stringify(value)), value }));
  } catch {
    // The next run finds it out again.
  }
}
