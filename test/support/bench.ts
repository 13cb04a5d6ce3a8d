// Runs the built command as a user does, in a scratch folder.

import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import type { Results } from '../../src/core/stored/results.js';
import type { Backend } from '../../src/pipeline/execute/backend.js';
import { runInProcess } from './in-process.js';
import { SHARED_WORKER, withBackend } from './workers.js';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');

export const WINDOWS = process.platform === 'win32';

const scratchFolders: string[] = [];

/** A new folder with these files. It lasts until the test file ends, since the shared worker may stand in it. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'bench-test-'));
  scratchFolders.push(folder);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export function removeScratchFolders() {
  for (const folder of scratchFolders.splice(0)) {
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch (error) {
      // Windows keeps a folder while a spare worker stands in it.
      if (!WINDOWS) throw error;
    }
  }
}

export interface Where {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** For `run` and `tune` in this process. Default: OpenCL, in the worker that the test file shares. */
  backend?: Backend;
}

/** Starts the command in a process of its own. `output` grows as the command prints. */
export function start(args: string[], { cwd = scratch(), env }: Where = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const done = new Promise<typeof output & { code: number | null }>((resolve) => {
    child.on('close', (code) => resolve({ ...output, code }));
  });
  return { child, output, done };
}

/** Runs the command to its end: in this process, or with `env` in one of its own. */
export function bench(args: string[], { cwd = scratch(), env, backend = SHARED_WORKER }: Where = {}) {
  return env ? start(args, { cwd, env }).done : withBackend(backend, () => runInProcess(CLI, args, cwd));
}

/** The devices that tests run on: PoCL, unless BENCH_TEST_DEVICE names another. */
export const DEVICE = ['--device', process.env.BENCH_TEST_DEVICE ?? 'pocl'];

/** Runs a suite given as text, and returns its results. Throws where the command gives none. */
export async function runSuite(
  suite: string,
  { args = [] as string[], files = {}, backend = SHARED_WORKER } = {},
) {
  const cwd = scratch({ 'suite.yaml': suite, ...files });
  const ended = await bench(['run', 'suite.yaml', '--json', '--out', 'out', ...DEVICE, ...args], {
    cwd,
    backend,
  });
  if (!ended.stdout) throw new Error(`bench run exited with ${ended.code}:\n${ended.stderr}`);
  const results: Results = JSON.parse(ended.stdout);
  return { ...ended, cwd, results, cases: results.cases };
}
