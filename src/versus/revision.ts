// A copy of a suite's repository as it was at a revision, in a temporary folder.

import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { InputError, messageOf } from '../protocol/errors.js';
import { git, gitList, pathFrom } from '../results/git.js';
import { shown, sizeOfFile } from '../suite/files.js';

export interface Revision {
  /** As the user wrote it. */
  name: string;
  commit: string;
  /** The top of the working tree. */
  top: string;
  /** The top of the copy. */
  copy: string;
  /** The suite's path in the copy. */
  suite: string;
  remove(): void;
}

function complaintOf(error: unknown): string {
  const { code, stderr } = error as { code?: unknown; stderr?: string };
  if (code === 'ENOENT') return 'git is not installed';
  return (stderr || messageOf(error)).trim().replace(/^(fatal|error): /, '');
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

/** Writes a commit's files, and its submodules', through an index of our own. */
async function checkOut(top: string, commit: string, copy: string, index: string): Promise<void> {
  const env = { GIT_INDEX_FILE: index };
  const plain = ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];
  rmSync(index, { force: true });
  await git(top, [...plain, 'read-tree', '--no-recurse-submodules', commit], env);
  await git(top, [...plain, 'checkout-index', '--all', `--prefix=${copy}/`], env);
  for (const entry of await gitList(top, ['ls-files', '--stage'], env)) {
    const [, pinned, path = ''] = /^160000 (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    if (!pinned || !existsSync(join(top, path, '.git'))) continue;
    // A submodule that lacks this commit stays empty. That matters only if the suite reads from it, and then shows.
    await checkOut(join(top, path), pinned, join(copy, path), index).catch(() => {});
  }
}

/** No revision has what git ignores, such as generated data or node_modules, so the copy links to today's. */
async function linkIgnored(top: string, copy: string): Promise<void> {
  const ignored = await gitList(top, [
    'ls-files',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  ]);
  for (const path of ignored) {
    const link = resolve(copy, path);
    try {
      // A folder that is a link leads out of the copy, and nothing may be written there.
      let parent = dirname(link);
      while (!existsSync(parent)) parent = dirname(parent);
      if (realpathSync(parent) !== parent) continue;
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(resolve(top, path), link, path.endsWith('/') ? 'junction' : 'file');
    } catch {
      // The revision has its own file there.
    }
  }
}

/** The caller removes it. `suite` is an absolute path in the working tree. */
export async function copyRevision(name: string, suite: string): Promise<Revision> {
  sizeOfFile(suite);
  const top = await topOf(suite);
  const commit = await commitOf(top, name);
  const path = pathFrom(top, suite) as string;
  if ((await git(top, ['ls-tree', commit, '--', path])) === '')
    throw new InputError(
      `--against: ${path} did not exist at ${name}\n  hint: commit it first, or name a later revision`,
    );
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'bench-revision-')));
  const remove = (): void => {
    process.off('exit', remove);
    rmSync(folder, { recursive: true, force: true });
  };
  process.on('exit', remove);
  const copy = join(folder, 'tree');
  try {
    await checkOut(top, commit, copy, join(folder, 'index'));
    await linkIgnored(top, copy);
  } catch (error) {
    remove();
    throw new InputError(`--against: cannot copy ${name}: ${complaintOf(error)}`);
  }
  return { name, commit, top, copy, suite: join(copy, path), remove };
}

/** Where a path of the working tree is in the copy. Nothing where it lies outside the working tree. */
export function inCopy({ top, copy }: Revision, path: string): string | undefined {
  const within = relative(top, existsSync(path) ? realpathSync(path) : path);
  return within.split(sep)[0] === '..' ? undefined : join(copy, within);
}

/** Spells the copy's paths as git does, as in `HEAD:blur.cl`, since the copy is gone when they are read. */
export function withRevisionPaths({ name, copy }: Revision, text: string): string {
  return [copy, shown(copy)].reduce((all, path) => all.replaceAll(`${path}${sep}`, () => `${name}:`), text);
}
