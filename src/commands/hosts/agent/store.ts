// What a host keeps in its cache folder: files by their contents, and trees in which they have their own paths.

import { createHash } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Manifest, Requests } from '../messages.js';
import { placeIn, withIncludesMoved } from './paths.js';

const KEPT_MS = 30 * 24 * 3600e3;
/** Compilers take two links to one file for one header, so only larger files than this are linked into a tree. */
const LARGEST_COPY = 2 ** 20;

/** A file need not be text, so it is read byte by byte, and only its paths as UTF-8. */
function bytewise(change: (path: string) => string, bytes: string): string {
  return Buffer.from(change(Buffer.from(bytes, 'latin1').toString())).toString('latin1');
}

export class Store {
  readonly #root: string;
  /** Whatever is being written. */
  readonly #part: string;
  #hash = createHash('sha256');

  constructor(root: string) {
    this.#root = root;
    this.#part = join(root, `part-${process.pid}`);
    this.#dropPart();
  }

  #dropPart(): void {
    rmSync(this.#part, { recursive: true, force: true });
  }

  #file(digest: string): string {
    return join(this.#root, `file-${digest}`);
  }

  /** Whether the store has this entry, which then counts as used today. */
  uses(path: string): boolean {
    if (dirname(path) !== this.#root || !existsSync(path)) return false;
    utimesSync(path, new Date(), new Date());
    return true;
  }

  lacking(digests: string[]): string[] {
    return digests.filter((digest) => !this.uses(this.#file(digest)));
  }

  add({ path, digest, bytes }: Requests['store']['ask']): void {
    // Any file may be a `program` step's executable.
    appendFileSync(this.#part, bytes ?? '', { mode: 0o700, flush: !bytes });
    if (bytes) this.#hash.update(bytes);
    else {
      if (this.#hash.digest('hex') !== digest) throw new Error(`${path} changed while it was being sent`);
      this.#hash = createHash('sha256');
      chmodSync(this.#part, 0o500);
      renameSync(this.#part, this.#file(digest));
    }
  }

  /** The same files get the same folder in every run, so that a driver finds its builds in its cache. */
  tree({ files }: Manifest): string {
    const digest = createHash('sha256').update(JSON.stringify(files)).digest('hex');
    const tree = join(this.#root, `tree-${digest.slice(0, 16)}`);
    // A `program` step may have written to a copy, which then no longer has the time that it was given.
    const isIntact = ([path]: [string, string]): boolean => {
      const stats = lstatSync(placeIn(tree, path), { throwIfNoEntry: false });
      return stats?.isSymbolicLink() || stats?.mtimeMs === 0;
    };
    if (this.uses(tree)) {
      if (files.every(isIntact)) return tree;
      rmSync(tree, { recursive: true, force: true });
    }
    const sent = new Set(files.map(([path]) => path));
    const moved = (path: string): string => (sent.has(path) ? placeIn(tree, path) : path);
    mkdirSync(this.#part);
    for (const [path, contents] of files) {
      const [from, to] = [this.#file(contents), placeIn(this.#part, path)];
      mkdirSync(dirname(to), { recursive: true });
      if (statSync(from).size > LARGEST_COPY) symlinkSync(from, to);
      else {
        writeFileSync(
          to,
          withIncludesMoved(readFileSync(from, 'latin1'), (name) => bytewise(moved, name)),
          { encoding: 'latin1', mode: 0o700 },
        );
        utimesSync(to, 0, 0);
      }
    }
    try {
      renameSync(this.#part, tree);
    } catch (error) {
      // Another run may have made it meanwhile.
      if (!existsSync(tree)) throw error;
      this.#dropPart();
    }
    return tree;
  }

  /** Deletes what is half written, and what no run has used for a month. */
  tidy(): void {
    this.#dropPart();
    for (const path of readdirSync(this.#root).map((name) => join(this.#root, name))) {
      const used = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - used > KEPT_MS) rmSync(path, { recursive: true, force: true });
    }
  }
}
