// How the measuring scripts run `bench`: this checkout's build, or else the one on PATH. Only Node's own
// modules are used, so that the scripts also work where nothing is installed but the package.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
export const BENCH = existsSync(MAIN) ? [process.execPath, MAIN] : ['bench'];

export const scratch = mkdtempSync(join(tmpdir(), 'bench-measure-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** What a command prints, and its wall time. A failure throws. */
export function timed([program, ...args]) {
  const start = performance.now();
  const output = execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe' });
  return { output, seconds: (performance.now() - start) / 1000 };
}

/** The results of `bench run` with these arguments, and its wall time. */
export function run(...args) {
  const { output, seconds } = timed([
    ...BENCH,
    'run',
    ...args,
    '--json',
    '--out',
    join(scratch, 'run'),
    '--force',
  ]);
  return { ...JSON.parse(output), seconds };
}

/** The first device of this type, or whose name or platform holds this text. */
export function findDevice(text) {
  const devices = JSON.parse(timed([...BENCH, 'devices', '--json']).output);
  const device = devices.find(
    ({ type, name, platform }) => type === text || `${name} ${platform}`.includes(text),
  );
  if (!device) throw new Error(`there is no device ${text}`);
  return device;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
