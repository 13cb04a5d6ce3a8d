// A suite's repository as it was at a revision, in a temporary folder that is filled as the suite is read.

import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { InputError, messageOf } from '../../core/protocol/errors.js';
import { type TemporaryFolder, temporaryFolder } from '../../core/protocol/temporary.js';
import { git, pathFrom } from '../../pipeline/results/git.js';
import { type Files, type FileTree, shown, sizeOfFile } from '../../pipeline/suite/files.js';
import { isWithin, PartialCopy } from './partial-copy.js';
import { Repository } from './repository.js';

function complaintOf(error: unknown): string {
  const { code, stderr } = error as { code?: unknown; stderr?: string };
  if (code === 'ENOENT') return 'git is not installed';
  return (stderr || messageOf(error)).trim().replace(/^(fatal|error): /, '');
}

function cannotCopy(name: string, error: unknown): InputError {
  return new InputError(`--against: cannot copy ${name}: ${complaintOf(error)}`);
}

async function topOf(suite: string): Promise<string> {
  try {
    return await git(dirname(suite), ['rev-parse', '--show-toplevel']);
  } catch (error) {
    const complaint = complaintOf(error);
    throw new InputError(
      complaint.startsWith('not a git repository')
        ? `--against: ${shown(suite)} is not in a git repository\n  hint: keep a copy of the old suite, and use \`bench compare OLD.yaml NEW.yaml\``
        : `--against: ${complaint}`,
    );
  }
}

async function commitOf(top: string, name: string): Promise<string> {
  const verify = (text: string): Promise<string> =>
    git(top, ['rev-parse', '--verify', '--end-of-options', text]);
  try {
    // In two steps, since a suffix would become part of a revision such as `:/text`.
    return await verify(`${await verify(name)}^{commit}`);
  } catch {
    const hint =
      (await git(top, ['rev-parse', '--is-shallow-repository'])) === 'true'
        ? 'this clone is shallow: fetch more of its history, as with `fetch-depth: 0` in GitHub Actions'
        : 'name a commit, branch or tag, as in HEAD, HEAD~1 or origin/main';
    throw new InputError(`--against: the repository at ${top} has no commit \`${name}\`\n  hint: ${hint}`);
  }
}

export class Revision implements FileTree {
  /** As the user wrote it. */
  readonly name: string;
  readonly commit: string;
  /** The suite's path in the copy. */
  readonly suite: string;
  /** The top of the working tree, and of the copy. */
  readonly #top: string;
  readonly #copy: string;
  readonly #folder: TemporaryFolder;
  #files: PartialCopy | undefined;
  /** Git's first failure. The copy then lacks files, so every later request fails too. */
  #failure: InputError | undefined;

  private constructor(name: string, commit: string, top: string, suite: string) {
    this.name = name;
    this.commit = commit;
    this.#top = top;
    this.#folder = temporaryFolder('bench-revision-');
    this.#copy = join(this.#folder.path, 'tree');
    this.suite = join(this.#copy, suite);
  }

  /** The caller removes it. `suite` is an absolute path in the working tree. */
  static async open(name: string, suite: string): Promise<Revision> {
    sizeOfFile(suite);
    const top = await topOf(suite);
    const commit = await commitOf(top, name);
    const path = pathFrom(top, suite) as string;
    const listed = await git(top, ['ls-tree', commit, '--', path]).catch((error) => {
      throw cannotCopy(name, error);
    });
    if (listed === '')
      throw new InputError(
        `--against: ${path} did not exist at ${name}\n  hint: commit it first, or name a later revision`,
      );
    return new Revision(name, commit, top, path);
  }

  #fill(work: (files: PartialCopy) => void): void {
    if (this.#failure) throw this.#failure;
    try {
      const index = join(this.#folder.path, 'index');
      this.#files ??= new PartialCopy(new Repository(this.#top, this.commit, this.#copy, index));
      work(this.#files);
    } catch (error) {
      this.#failure = cannotCopy(this.name, error);
      throw this.#failure;
    }
  }

  /** Where a path of the working tree is in the copy. Any other path stays as it is. */
  #inCopy(path: string): string {
    const real = isWithin(this.#top, path) || !existsSync(path) ? path : realpathSync(path);
    return isWithin(this.#top, real) ? join(this.#copy, relative(this.#top, real)) : path;
  }

  /**
   * The copy of the working folder, where the copy can have one. Some drivers take no `-I` with a space, so failing
   * that, a copy whose path has one is reached from its own top.
   */
  get workingFolder(): string {
    const folder = this.#inCopy(process.cwd());
    this.provide(folder);
    if (this.holds(folder) && existsSync(folder)) return folder;
    return /\s/.test(this.#copy) ? this.#copy : process.cwd();
  }

  provide(path: string): void {
    this.#fill((files) => files.provide([path]));
  }

  /**
   * Fetches together the files that today's suite has read. The baseline most likely reads the same, and each
   * fetch of a partial clone is a new connection.
   */
  expect({ hashes, candidates }: Files): void {
    const today = [...hashes.keys(), ...candidates.hashes.keys()];
    this.#fill((files) => files.provide(today.map((path) => this.#inCopy(path))));
  }

  provideAll(): void {
    this.#fill((files) => files.provideAll());
  }

  /** A relative path within the repository is spelt as it was, since the copy's own path may have a space. */
  moved(path: string): string {
    const moved = this.#inCopy(resolve(path));
    this.provide(moved);
    return this.holds(moved) && this.holds(this.workingFolder)
      ? relative(this.workingFolder, moved) || '.'
      : moved;
  }

  holds(path: string): boolean {
    return isWithin(this.#copy, path);
  }

  /** Spells the copy's paths as git does, as in `HEAD:blur.cl`, since the copy is gone when they are read. */
  respell(text: string): string {
    return [this.#copy, shown(this.#copy)].reduce(
      (all, path) => all.replaceAll(`${path}${sep}`, () => `${this.name}:`),
      text,
    );
  }

  /** What went wrong with git, which is then the cause of any other fault. */
  get failure(): InputError | undefined {
    return this.#failure;
  }

  remove(): void {
    this.#folder.remove();
  }
}
