// Gives a host the files that the suites read, once for each content.

import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Link } from './link.js';
import { type Manifest, PIECE } from './messages.js';

function piecesOf(path: string): AsyncIterable<Buffer> {
  return createReadStream(path, { highWaterMark: PIECE });
}

async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of piecesOf(path)) hash.update(piece);
  return hash.digest('hex');
}

export class FileSender {
  readonly #link: Link;
  readonly #digests = new Map<string, string>();
  #sent: Promise<void> = Promise.resolve();
  #count = -1;

  constructor(link: Link) {
    this.#link = link;
  }

  /** `paths` only ever grows, as cases are bound to the device. */
  send(paths: string[]): Promise<void> {
    if (paths.length > this.#count)
      this.#sent = this.#sent.then(() => this.#mirror(paths)).catch((error) => this.#link.giveUp(error));
    this.#count = paths.length;
    return this.#sent;
  }

  async #mirror(paths: string[]): Promise<void> {
    const link = this.#link;
    for (const path of paths) if (!this.#digests.has(path)) this.#digests.set(path, await digestOf(path));
    const files: Manifest['files'] = [...this.#digests].sort();
    const lacking = new Set(await link.ask('lacking', [...this.#digests.values()]));
    for (const [path, digest] of files) {
      if (!lacking.delete(digest)) continue;
      // No answer is waited for, so a distant host costs no more than a near one.
      for await (const bytes of piecesOf(path)) {
        if (link.lost.aborted) return;
        void link.ask('store', { path, digest, bytes });
        await link.written;
      }
      void link.ask('store', { path, digest });
    }
    await link.ask('mirror', { files, cwd: process.cwd() });
  }
}
