// Writes chosen files of one commit into a folder, as a checkout of that commit would. The repository's index and
// working tree stay as they are. Each call waits for git, since suites are read synchronously.

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { gitSync } from '../../pipeline/results/git.js';

export const MODES = { folder: '040000', file: '100644', link: '120000', submodule: '160000' };

export interface Entry {
  mode: string;
  object: string;
  /** From the top of the repository. */
  path: string;
}

/** Settings that would make git treat our index as the working tree's own. */
const PLAIN = ['core.splitIndex=false', 'core.sparseCheckout=false'];

export class Repository {
  /** The top of the working tree. */
  readonly top: string;
  readonly commit: string;
  /** The folder that stands for `top`. */
  readonly copy: string;
  readonly #index: string;
  readonly #config: Map<string, string>;
  readonly #written = new Set<string>();
  #queue: Entry[] = [];

  /** `index` is a path for an index of our own. */
  constructor(top: string, commit: string, copy: string, index: string) {
    this.top = top;
    this.commit = commit;
    this.copy = copy;
    this.#index = index;
    this.#config = new Map(
      this.#list(['config', '-z', '--list']).map((line) => {
        const [name = '', ...value] = line.split('\n');
        return [name, value.join('\n')];
      }),
    );
  }

  #list(args: string[]): string[] {
    return gitSync(this.top, args).split('\0').filter(Boolean);
  }

  #succeeds(args: string[]): boolean {
    try {
      gitSync(this.top, args);
      return true;
    } catch (error) {
      if (typeof (error as { status?: unknown }).status === 'number') return false;
      throw error;
    }
  }

  get ignoresCase(): boolean {
    return this.#config.get('core.ignorecase') === 'true';
  }

  /** The entries of a tree. `path` is empty or ends in a slash. */
  entriesOf(tree: string, path: string, ...flags: string[]): Entry[] {
    return this.#list(['ls-tree', '-z', ...flags, tree]).map((line) => {
      const [, mode = '', object = '', name = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
      return { mode, object, path: path + name };
    });
  }

  /** Undefined where it is not checked out or lacks the commit. A suite that reads from it then reports a missing file. */
  submodule({ path, object }: Entry): Repository | undefined {
    const top = join(this.top, path);
    if (!existsSync(join(top, '.git')) || !this.#succeeds(['-C', top, 'cat-file', '-e', object]))
      return undefined;
    return new Repository(top, object, join(this.copy, path), this.#index);
  }

  /** Whether today's rules ignore a file. */
  ignores(path: string): boolean {
    return this.#succeeds(['--no-literal-pathspecs', 'check-ignore', '--quiet', `./${path}`]);
  }

  /** All that today's rules ignore, with a whole folder as one path. */
  ignored(): string[] {
    return this.#list(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  }

  /** The paths at which the working tree may differ from the commit. */
  changed(): Set<string> {
    return new Set(this.#list(['diff-index', '-z', '--name-only', '--ignore-submodules', this.commit, '--']));
  }

  /** Notes a file for `write`. */
  add(entry: Entry): void {
    if (!this.#written.has(entry.path)) this.#queue.push(entry);
    this.#written.add(entry.path);
  }

  /** A filter's command may name a script or a setting in the working tree, so it runs there. */
  #filters(): string[] {
    const enter = `cd ${quote(this.top)}; unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; `;
    return [...this.#config].flatMap(([name, command]) => {
      const [, kind] = /^filter\..*\.(smudge|process)$/.exec(name) ?? [];
      if (!kind || !command) return [];
      return `${name}=${kind === 'smudge' ? enter.replaceAll('%', '%%') : enter}${command}`;
    });
  }

  /** Writes the files that have been added. Their folders' `.gitattributes` must be among them, or written already. */
  write(): void {
    const entries = this.#queue;
    if (entries.length === 0) return;
    this.#queue = [];
    const git = (settings: string[], args: string[], input?: string): string =>
      gitSync(this.top, [...[...PLAIN, ...settings].flatMap((each) => ['-c', each]), ...args], input, {
        GIT_INDEX_FILE: this.#index,
      });
    rmSync(this.#index, { force: true });
    const lines = entries.map(({ mode, object, path }) => `${mode} ${object}\t${path}\0`);
    git([], ['update-index', '-z', '--index-info'], lines.join(''));
    // A partial clone fetches all that a diff needs at once, but what a checkout of the index needs file by file.
    if (
      [...this.#config.keys()].some((name) => /^(remote\..*\.promisor|extensions\.partialclone)$/.test(name))
    ) {
      const nothing = git([], ['hash-object', '-t', 'tree', '--stdin'], '').trim();
      git(['core.bigFileThreshold=1'], ['diff-index', '--cached', '--shortstat', nothing, '--']);
    }
    // With the copy for its working tree, git finds the commit's attributes and not today's.
    git(this.#filters(), [`--work-tree=${this.copy}`, 'checkout-index', '--all', '--force']);
  }
}
