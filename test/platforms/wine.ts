// A checkout under Wine, with what install.sh installed.

import { spawn } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { ROOT, scratch } from '../support/bench.js';

const INSTALLED = join(ROOT, 'node_modules/.cache/platforms/windows');
const NOT_IN_A_CLONE = ['.git', 'dist', 'node_modules', 'results'];

const onWindows = (path: string) => `Z:${path.replaceAll('/', '\\')}`;

/** A copy of the project that is not built yet, and the function that runs a command line of Windows in it. */
export function windowsCheckout() {
  const folder = scratch();
  const [cwd, drives, temporary] = ['my checkout', 'drives', 'temp'].map((name) => join(folder, name));
  for (const each of [cwd, drives, temporary]) mkdirSync(each);
  for (const name of readdirSync(ROOT).filter((each) => !NOT_IN_A_CLONE.includes(each)))
    cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  symlinkSync(join(INSTALLED, 'node_modules'), join(cwd, 'node_modules'));
  // Or the packages would count as stale.
  utimesSync(join(cwd, 'package-lock.json'), 0, 0);
  // Wine hands OpenCL to Linux's PoCL, which takes `Z:/a.h` for a relative path. It finds that in this folder.
  symlinkSync('/', join(drives, 'Z:'));

  const env = {
    ...process.env,
    WINEPREFIX: join(INSTALLED, 'prefix'),
    WINEPATH: onWindows(join(INSTALLED, 'node')),
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
    POCL_EXTRA_BUILD_FLAGS: `-I${drives}`,
    BENCH_TEST_WINE: 'yes',
    NO_COLOR: '1',
    npm_config_update_notifier: 'false',
  };
  // The outer npm's settings hold paths of Linux.
  for (const name of Object.keys(process.env)) if (/^(npm_|VITEST|NODE$)/i.test(name)) delete env[name];

  // Windows's Node cannot use a pipe that comes from Linux, so a batch file gives it files.
  const run = async (line: string) => {
    const lines = [`@set TEMP=${onWindows(temporary)}`, `@${line} <NUL >..\\output.txt 2>&1`];
    writeFileSync(join(cwd, 'command.bat'), lines.join('\r\n'));
    const child = spawn('wine', ['cmd', '/c', 'command.bat'], { cwd, env, stdio: 'ignore' });
    const code = await new Promise((resolve, reject) => child.on('exit', resolve).on('error', reject));
    return { code, output: readFileSync(join(folder, 'output.txt'), 'utf8') };
  };
  return { cwd, run };
}
