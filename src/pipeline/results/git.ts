// Asks git about the repository that a suite is in. Nothing here changes the repository or its working tree.

import { execFile, execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { promisify } from 'node:util';
import type { GitState } from '../../core/stored/results.js';

/** Git sets these for a hook, and they would override the folder that is asked about. */
const LOCATING = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

const SETTINGS = ['--no-optional-locks', '--literal-pathspecs', '-c', 'core.fsmonitor=false'];

function optionsWith(env: NodeJS.ProcessEnv = {}): { env: NodeJS.ProcessEnv; maxBuffer: number } {
  return { env: { ...process.env, ...LOCATING, LC_ALL: 'C', ...env }, maxBuffer: 2 ** 30 };
}

/** What git prints, without its last line break. A failure rejects with `code` and `stderr`. */
export async function git(folder: string, args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)('git', ['-C', folder, ...SETTINGS, ...args], optionsWith());
  return stdout.replace(/\n$/, '');
}

/** All that git prints, for a caller that cannot wait for a promise. A failure throws with `status` and `stderr`. */
export function gitSync(folder: string, args: string[], input?: string, env?: NodeJS.ProcessEnv): string {
  const options = { ...optionsWith(env), input, stdio: 'pipe', encoding: 'utf8' } as const;
  return execFileSync('git', ['-C', folder, ...SETTINGS, ...args], options);
}

/** The names that a git command lists. */
async function gitList(folder: string, args: string[]): Promise<string[]> {
  return (await git(folder, [...args.slice(0, 1), '-z', ...args.slice(1)])).split('\0').filter(Boolean);
}

/** A file's path as git spells it, from the top of the working tree. Nothing where it lies outside. */
export function pathFrom(top: string, file: string): string | undefined {
  const parts = relative(top, join(realpathSync(dirname(file)), basename(file))).split(sep);
  return parts[0] === '..' ? undefined : parts.join('/');
}

/**
 * The commit that a suite is at. `files` are all that the run reads. Nothing where git cannot tell, or ignores
 * the suite, as it does one under node_modules.
 */
export async function gitStateOf(suite: string, files: string[]): Promise<GitState | undefined> {
  try {
    const [top = '', commit = ''] = (
      await git(dirname(suite), ['rev-parse', '--show-toplevel', 'HEAD'])
    ).split('\n');
    const others = ['ls-files', '--others', '--exclude-standard'];
    const [changed, untracked, ignored] = await Promise.all([
      git(top, ['status', '--porcelain', '--untracked-files=no']),
      gitList(top, [...others, '--', ...[suite, ...files].flatMap((file) => pathFrom(top, file) ?? [])]),
      gitList(top, [...others, '--ignored', '--', pathFrom(top, suite) as string]),
    ]);
    return ignored.length > 0 ? undefined : { commit, dirty: changed !== '' || untracked.length > 0 };
  } catch {
    return undefined;
  }
}
