// The files of a captured suite: its sources, their headers, and its data.

import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { numpyHeader } from '../../core/data/numpy.js';
import { isFile } from '../../core/protocol/system.js';
import { INCLUDE } from '../../pipeline/plan/bind/headers.js';
import { type Contents, constantOf, pagesOf, spellComponent } from './contents.js';

/** Leaves room in a file's name for a number and an ending. */
const LONGEST_STEM = 100;

/** It would send the compiler's messages to a file that the folder does not have. */
const LINE_DIRECTIVE = /^[ \t]*#[ \t]*(?:line[ \t]+)?(\d+)\b.*/gm;

export const SUITE_FILE = 'suite.yaml';

export class SuiteFolder {
  readonly path: string;
  /** In lower case, since the folder may be moved to a system that does not tell the cases apart. */
  readonly #taken = new Set([SUITE_FILE, 'data', 'capture.json']);
  /** The names of files, by what they were made from. */
  readonly #texts = new Map<string, string>();
  readonly #data = new Map<string, string>();
  readonly #constants = new Map<string, string | undefined>();

  constructor(path: string) {
    this.path = path;
  }

  /** A free name that is safe in a path, whatever the program's name for the thing. */
  #claim(stem: string, ending: string, folder = ''): string {
    const safe = (text: string): string => text.replace(/^[.-]|[^\w.-]/g, '_').slice(0, LONGEST_STEM);
    for (let count = 1; ; count++) {
      const name = `${folder}${safe(stem)}${count > 1 ? `-${count}` : ''}${ending.replace(/[^\w.]/g, '_')}`;
      if (this.#taken.size < this.#taken.add(name.toLowerCase()).size) return name;
    }
  }

  /**
   * Copies a source, and the headers that it includes from `searched`. All of them come to lie side by side,
   * so an `#include` is rewritten where it names a folder. Gives the copy's name.
   */
  addSource(path: string, wanted: string, searched: string[], beside: string[] = []): string {
    const key = JSON.stringify([path, searched]);
    const known = this.#texts.get(key);
    if (known) return known;
    const { name: stem, ext } = parse(basename(wanted));
    const name = this.#claim(stem, ext);
    this.#texts.set(key, name);
    const text = readFileSync(path, 'utf8').replace(INCLUDE, (line, directive: string, included: string) => {
      const header = [...beside, ...searched].map((folder) => resolve(folder, included)).find(isFile);
      return header ? `${directive}"${this.addSource(header, header, searched, [dirname(header)])}"` : line;
    });
    writeFileSync(
      join(this.path, name),
      text.replace(LINE_DIRECTIVE, text.includes('__LINE__') ? '#line $1' : ''),
    );
    return name;
  }

  /** Saves contents as a NumPy file, unless they are saved already. Gives the path from the suite. */
  addData(contents: Contents, stem: string, sides: number[]): string {
    const key = JSON.stringify(contents);
    const known = this.#data.get(key);
    if (known) return known;
    const name = this.#claim(stem, '.npy', 'data/');
    const { scalar, offsets } = contents;
    const path = join(this.path, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, numpyHeader({ scalar, width: offsets.length }, sides));
    for (const page of pagesOf(contents)) appendFileSync(path, page);
    this.#data.set(key, name);
    return name;
  }

  /** The one value that all components have, as an expression. */
  constantIn(contents: Contents): string | undefined {
    const key = JSON.stringify(contents);
    if (!this.#constants.has(key)) {
      const bytes = constantOf(contents);
      this.#constants.set(key, bytes && spellComponent(bytes, contents.scalar));
    }
    return this.#constants.get(key);
  }

  /** Removes the data that only trials needed. */
  keepOnlyDataIn(suite: string): void {
    for (const name of this.#data.values()) if (!suite.includes(name)) rmSync(join(this.path, name));
  }
}
