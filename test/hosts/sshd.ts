// Hosts for tests: each is a real sshd on a pipe, with a home, a PATH and keys of its own. No port is opened.

import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { ROOT, scratch } from '../support/bench.js';
import { isRunning } from '../support/running.js';

export interface HostSetup {
  /** Lines of the shell that run at each login. */
  login?: string;
  /** Scripts that stand ahead of the usual programs. */
  programs?: Record<string, string>;
  /** Leaves it only the programs that bench may count on. */
  bare?: boolean;
  /** JavaScript that each Node there runs first. */
  preload?: string;
  refusesKey?: boolean;
}

const BASICS = ['sh', 'uname', 'mkdir', 'head', 'chmod', 'mv', 'rm'];

function which(program: string) {
  return execFileSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).trim();
}

function script(path: string, text: string) {
  writeFileSync(path, `#!/bin/sh\n${text}\n`);
  chmodSync(path, 0o755);
}

function newKey(path: string) {
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', path]);
  return readFileSync(`${path}.pub`, 'utf8');
}

/** Makes a host pass for another machine than this one, so that it is used side by side with others. */
export function anotherMachine(id: string) {
  return `const fs = require('node:fs');
const read = fs.readFileSync;
fs.readFileSync = (path, ...rest) => (String(path).endsWith('/boot_id') ? '${id}' : read(path, ...rest));
require('node:module').syncBuiltinESMExports();`;
}

function makeHost(
  folder: string,
  key: string,
  { login = '', programs = {}, bare, preload, refusesKey }: HostSetup,
) {
  const [home, bin] = [join(folder, 'home'), join(folder, 'bin')];
  for (const each of [home, bin]) mkdirSync(each, { recursive: true });
  for (const [name, text] of Object.entries(programs)) script(join(bin, name), text);
  for (const name of bare ? BASICS : []) symlinkSync(which(name), join(bin, name));
  writeFileSync(join(folder, 'preload.cjs'), preload ?? '');
  writeFileSync(join(folder, 'authorized'), refusesKey ? '' : key);
  const pocl =
    process.env.POCL_CACHE_DIR ??
    join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'pocl/kcache');
  script(
    join(folder, 'login'),
    `export PATH='${bare ? bin : bin + delimiter + process.env.PATH}' POCL_CACHE_DIR='${pocl}'
export NODE_OPTIONS='--require "${folder}/preload.cjs"' TEST_HOST='${folder}'
cd '${home}'
${login}
exec /bin/sh -c "$SSH_ORIGINAL_COMMAND"`,
  );
  const settings = [
    `HostKey "${folder}/key"`,
    `AuthorizedKeysFile "${folder}/authorized"`,
    `SetEnv "HOME=${home}"`,
    `ForceCommand '${folder}/login'`,
    ...[
      'StrictModes',
      'UsePAM',
      'PasswordAuthentication',
      'KbdInteractiveAuthentication',
      'PermitUserRC',
    ].map((name) => `${name} no`),
  ];
  writeFileSync(join(folder, 'sshd_config'), `${settings.join('\n')}\n`);
  return newKey(join(folder, 'key'));
}

/** `env` makes a command's `ssh` know these hosts, and no others. */
export function hosts(setups: Record<string, HostSetup>) {
  // An sshd that runs as root needs this empty folder, which otherwise its service makes.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const root = scratch();
  const key = newKey(join(root, 'identity'));
  const known = Object.entries(setups).map(
    ([name, setup]) => `${name} ${makeHost(join(root, name), key, setup)}`,
  );
  writeFileSync(join(root, 'known'), known.join(''));
  writeFileSync(
    join(root, 'config'),
    `IdentityFile "${root}/identity"
IdentitiesOnly yes
BatchMode yes
UserKnownHostsFile "${root}/known"
ProxyCommand '${process.execPath}' '${ROOT}test/hosts/wire.mjs' '${root}/%h'
`,
  );
  mkdirSync(join(root, 'bin'));
  script(join(root, 'bin/ssh'), `exec '${which('ssh')}' -F '${root}/config' "$@"`);
  const cache = (name: string) => join(root, name, 'home/.cache/opencl-bench/on');
  return {
    root,
    env: { PATH: join(root, 'bin') + delimiter + process.env.PATH },
    cache,
    kept: (name: string) => readdirSync(cache(name)).sort(),
    /** The bytes of the latest connection. */
    passed: (name: string): { up: number; down: number } =>
      JSON.parse(readFileSync(join(root, name, 'passed'), 'utf8')),
    /** Later connections break after so many bytes, or without a number hold again. */
    cutAfter(name: string, bytes?: number) {
      const file = join(root, name, 'cut');
      if (bytes === undefined) rmSync(file, { force: true });
      else writeFileSync(file, String(bytes));
    },
    /** The ids of the processes that logins there have started, and that still run. */
    processes: (name: string) =>
      readdirSync('/proc')
        .map(Number)
        .filter((pid) => environmentOf(pid).includes(`TEST_HOST=${join(root, name)}\0`) && isRunning(pid)),
  };
}

function environmentOf(pid: number) {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'latin1');
  } catch {
    return '';
  }
}
