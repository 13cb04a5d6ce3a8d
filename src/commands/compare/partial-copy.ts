// A copy of a commit that holds only the paths that have been asked for. No commit has what git ignores, such as
// generated data or node_modules, so for that the copy links to today's.

import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { type Entry, MODES, type Repository } from './repository.js';

/** A whole copy links to unchanged files of this size. Smaller ones are copied, so that a script imports from the copy. */
const LARGE_FILE = 2 ** 22;

interface Folder {
  repository: Repository;
  /** From the top of that repository. It is empty or ends in a slash. */
  path: string;
  parent?: Folder;
  /** What the commit has there, by name. */
  entries: Map<string, Entry>;
  /** The names that have been asked for, each with the folder that it leads to. */
  visited: Map<string, Folder | undefined>;
}

export function isWithin(folder: string, path: string): boolean {
  const within = relative(folder, path);
  return within.split(sep)[0] !== '..' && !isAbsolute(within);
}

/** The stats of a link itself, not of its target. Undefined where there is no such file, or the name is too long. */
function statsOf(path: string): Stats | undefined {
  return existsSync(path) ? lstatSync(path) : undefined;
}

/** Links all that is at `today` and missing at `copy`. A link in the copy may lead out of it, so none is followed. */
function linkMissing(today: string, copy: string): void {
  const [source, there] = [statsOf(today), lstatSync(copy, { throwIfNoEntry: false })];
  if (source && !there) symlinkSync(today, copy, source.isDirectory() ? 'junction' : 'file');
  else if (source?.isDirectory() && there?.isDirectory())
    for (const name of readdirSync(today)) linkMissing(join(today, name), join(copy, name));
}

/** Whether a folder of the copy is there now. Not where a file or a link stands in its place. */
function madeFolder(top: string, path: string): boolean {
  if (path === top) return true;
  if (!madeFolder(top, dirname(path))) return false;
  if (!lstatSync(path, { throwIfNoEntry: false })) mkdirSync(path);
  return lstatSync(path).isDirectory();
}

export class PartialCopy {
  readonly #root: Folder;
  /** The repository, and the submodules that have been entered, by their folders in the copy. */
  readonly #repositories = new Map<string, Repository | undefined>();

  constructor(repository: Repository) {
    mkdirSync(repository.copy);
    this.#repositories.set(repository.copy, repository);
    this.#root = this.#open(repository, '', repository.commit);
  }

  /** Puts in place each of these paths of the copy that the commit has, in one go. A folder comes empty. */
  provide(paths: string[]): void {
    const { copy } = this.#root.repository;
    for (const path of paths) if (isWithin(copy, path)) this.#follow(this.#root, relative(copy, path));
    for (const repository of this.#repositories.values()) repository?.write();
  }

  /** Copies the whole commit, for a `program` step, which may read anything. */
  provideAll(repository: Repository = this.#root.repository): void {
    const { top, copy, commit } = repository;
    const changed = repository.changed();
    const sameAttributes = ![...changed].some((path) => basename(path) === '.gitattributes');
    const isLargeAndSame = ({ mode, path }: Entry): boolean =>
      mode === MODES.file &&
      sameAttributes &&
      !changed.has(path) &&
      (statsOf(join(top, path))?.size ?? 0) >= LARGE_FILE;
    const [linked, submodules]: [string[], Entry[]] = [repository.ignored(), []];
    for (const entry of repository.entriesOf(commit, '', '-r')) {
      if (entry.mode === MODES.submodule) submodules.push(entry);
      else if (isLargeAndSame(entry)) linked.push(entry.path);
      else repository.add(entry);
    }
    repository.write();
    for (const entry of submodules) {
      const submodule = madeFolder(copy, join(copy, entry.path)) && this.#submodule(repository, entry);
      if (submodule) this.provideAll(submodule);
    }
    for (const path of linked)
      if (madeFolder(copy, dirname(resolve(copy, path))))
        linkMissing(resolve(top, path), resolve(copy, path));
  }

  #submodule(repository: Repository, entry: Entry): Repository | undefined {
    const copy = join(repository.copy, entry.path);
    if (!this.#repositories.has(copy)) this.#repositories.set(copy, repository.submodule(entry));
    return this.#repositories.get(copy);
  }

  /** Without a `tree`, it is a folder that only the working tree has. */
  #open(repository: Repository, path: string, tree?: string, parent?: Folder): Folder {
    const listed = tree === undefined ? [] : repository.entriesOf(tree, path);
    const entries = new Map(listed.map((entry) => [entry.path.slice(path.length), entry]));
    const attributes = entries.get('.gitattributes');
    if (attributes?.mode === MODES.file) repository.add(attributes);
    return { repository, path, parent, entries, visited: new Map() };
  }

  /** Goes along a relative path, and gives the folder at its end if that is one of the copy's. */
  #follow(start: Folder, path: string): Folder | undefined {
    let folder: Folder | undefined = start;
    for (const name of path.split(sep).filter((each) => each !== '' && each !== '.')) {
      if (!folder) break;
      if (name !== '..' && !folder.visited.has(name)) {
        // Set first, so that links which form a circle end.
        folder.visited.set(name, undefined);
        folder.visited.set(name, this.#visit(folder, name));
      }
      folder = name === '..' ? folder.parent : folder.visited.get(name);
    }
    return folder;
  }

  #visit(folder: Folder, name: string): Folder | undefined {
    const { repository, entries } = folder;
    const isNamed = ([other]: [string, Entry]): boolean => other.toLowerCase() === name.toLowerCase();
    const entry = entries.get(name) ?? (repository.ignoresCase ? [...entries].find(isNamed)?.[1] : undefined);
    if (!entry) return this.#visitToday(folder, folder.path + name);
    if (entry.mode !== MODES.folder && entry.mode !== MODES.submodule) {
      repository.add(entry);
      return entry.mode === MODES.link ? this.#visitLink(folder, entry) : undefined;
    }
    madeFolder(repository.copy, join(repository.copy, entry.path));
    if (entry.mode === MODES.folder) return this.#open(repository, `${entry.path}/`, entry.object, folder);
    const submodule = this.#submodule(repository, entry);
    return submodule && this.#open(submodule, '', submodule.commit, folder);
  }

  /** Today's folders are made and not linked, so that a generated header's `../` stays within the copy. */
  #visitToday(folder: Folder, path: string): Folder | undefined {
    const { repository } = folder;
    const [today, copy] = [join(repository.top, path), join(repository.copy, path)];
    const stats = statsOf(today);
    if (stats?.isDirectory())
      return madeFolder(repository.copy, copy)
        ? this.#open(repository, `${path}/`, undefined, folder)
        : undefined;
    if (stats && repository.ignores(path)) linkMissing(today, copy);
    return undefined;
  }

  /** A link that leaves the repository is given the target that it has in the working tree. */
  #visitLink(folder: Folder, { path }: Entry): Folder | undefined {
    const { repository } = folder;
    const link = join(repository.copy, path);
    repository.write();
    // Where git makes no links, it writes a plain file.
    if (!lstatSync(link).isSymbolicLink()) return undefined;
    const target = readlinkSync(link);
    if (isAbsolute(target)) return undefined;
    if (isWithin(this.#root.repository.copy, resolve(dirname(link), target)))
      return this.#follow(folder, target);
    rmSync(link);
    symlinkSync(resolve(repository.top, folder.path, target), link);
    return undefined;
  }
}
