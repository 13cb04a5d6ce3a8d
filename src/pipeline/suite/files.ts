import { createHash } from 'node:crypto';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { InputError, messageOf } from '../../core/protocol/errors.js';

const MIB = 2 ** 20;
const LIMITS = {
  suite: { bytes: MIB, advice: 'split it with `include`, and keep data in a file under `fill`' },
  source: { bytes: 16 * MIB, advice: 'keep data in a file under `fill`' },
  binary: { bytes: 64 * MIB, advice: 'build only the kernels that are measured' },
};

export function hashOf(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}

/** A path as messages show it: from the working folder, where it lies inside that. */
export function shown(path: string): string {
  const short = relative('.', path);
  return short === '' || short.startsWith('..') || isAbsolute(short) ? path : short;
}

function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}

export class MissingFile extends InputError {}

export function sizeOfFile(path: string): number {
  try {
    const stats = statSync(path);
    if (stats.isFile()) return stats.size;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT')
      throw new MissingFile(`there is no file ${shown(path)}`);
    throw new InputError(`cannot read ${shown(path)}: ${messageOf(error)}`);
  }
  throw new InputError(`${shown(path)} is not a file`);
}

/** Where a suite's files are, if not simply on the disk around the working folder. */
export interface FileTree {
  /** The folder from which the driver follows relative paths. */
  workingFolder: string;
  /** Puts a file in its place, where files are fetched only as they are needed. */
  provide?(path: string): void;
  /** How to reach, from `workingFolder`, this tree's own version of a path in a compiler's options. */
  moved?(path: string): string;
}

/** Reads each file of a run once, so that an edit cannot reach a run under way, and remembers its hash. */
export class Files {
  /** By absolute path. */
  readonly hashes = new Map<string, string>();
  readonly tree: FileTree | undefined;
  /** The paths that only `header` has read. */
  readonly #reached = new Map<string, string>();
  /** The contents of the files that are only in memory. */
  readonly #given = new Map<string, Buffer>();
  readonly #texts = new Map<string, string>();
  readonly #derived = new Map<string, unknown>();
  #candidates: Files | undefined;
  readonly #onLook: ((path: string) => void) | undefined;

  /** `onLook` is told each path that is looked at, whether or not a file is there. */
  constructor(tree?: FileTree, onLook?: (path: string) => void) {
    this.tree = tree;
    this.#onLook = onLook;
  }

  /** The files that a device's facts may choose. They are read apart, since a run uses only some of them. */
  get candidates(): Files {
    this.#candidates ??= new Files(this.tree, this.#onLook);
    return this.#candidates;
  }

  /** The path, once the file is there if the tree has it. Call it before any other look at the disk. */
  provided(path: string): string {
    this.tree?.provide?.(path);
    this.#onLook?.(path);
    return path;
  }

  /** Has this text read in place of whatever the disk has at the path. */
  give(path: string, text: string): void {
    if (this.#given.has(path)) throw new InputError(`two suites in memory are both named ${shown(path)}`);
    this.#given.set(path, Buffer.from(text));
  }

  /** Equal for all the paths that lead to one file. */
  realPath(path: string): string {
    return this.#given.has(path) ? path : realpathSync(path);
  }

  /** The hashes in order, either of the files that the suites name or of those that only `header` has read. */
  hashesOf(kind: 'named' | 'reached'): string[] {
    const chosen = [...this.hashes].filter(([path]) => this.#reached.has(path) === (kind === 'reached'));
    return chosen.map(([, hash]) => hash).sort();
  }

  #read(path: string, kind: keyof typeof LIMITS): Buffer {
    const { bytes, advice } = LIMITS[kind];
    const given = this.#given.get(path);
    if ((given?.length ?? sizeOfFile(this.provided(path))) > bytes)
      throw new InputError(`${shown(path)} is larger than the limit of ${bytes / MIB} MiB: ${advice}`);
    try {
      return given ?? readFileSync(path);
    } catch (error) {
      throw new InputError(`cannot read ${shown(path)}: ${messageOf(error)}`);
    }
  }

  binary(path: string): Uint8Array {
    return this.once(`binary ${path}`, () => {
      const bytes = this.#read(path, 'binary');
      if (bytes.length === 0) throw new InputError(`${shown(path)} is empty`);
      this.remember(path, hashOf(bytes.toString('base64')));
      return bytes;
    });
  }

  text(path: string, kind: keyof typeof LIMITS): string {
    const known = this.#texts.get(path);
    if (known !== undefined) return known;
    const text = textOf(this.#read(path, kind));
    if (text.includes('\0'))
      throw new InputError(
        `${shown(path)} holds NUL bytes, as UTF-16 or binary data does: save it as UTF-8 text`,
      );
    this.#texts.set(path, text);
    this.remember(path, hashOf(text));
    return text;
  }

  /** A header that only the driver's own search leads to. It may be any file, in a branch that is not compiled. */
  header(path: string): string {
    const text = this.#texts.get(path) ?? this.#reached.get(path) ?? textOf(this.#read(path, 'source'));
    if (!this.hashes.has(path)) {
      this.hashes.set(path, hashOf(text));
      this.#reached.set(path, text);
    }
    return text;
  }

  /** Makes a file that a suite names one of those that a resumed run must find unchanged. */
  remember(path: string, hash: string): void {
    this.hashes.set(path, hash);
    this.#reached.delete(path);
  }

  /** Caches something that is derived from files, however many cases ask for it. */
  once<T>(key: string, derive: () => T): T {
    if (!this.#derived.has(key)) this.#derived.set(key, derive());
    return this.#derived.get(key) as T;
  }
}
