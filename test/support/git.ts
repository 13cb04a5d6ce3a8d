import { execFileSync } from 'node:child_process';
import { scratch } from './bench.js';

const SETTINGS = [
  'user.name=t',
  'user.email=t@example.org',
  'protocol.file.allow=always',
  'commit.gpgSign=false',
];

export function git(cwd: string, ...args: string[]) {
  const words = [...SETTINGS.flatMap((each) => ['-c', each]), ...args];
  return execFileSync('git', words, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** A scratch folder whose files are committed. */
export function repository(files: Record<string, string | Uint8Array>) {
  const cwd = scratch(files);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'first']]) git(cwd, ...args);
  return cwd;
}
