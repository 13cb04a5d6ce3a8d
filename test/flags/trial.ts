// A flag's evidence is something that is seen when a command is given the flag, and not otherwise.

import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Results } from '../../src/core/stored/results.js';
import type { Backend } from '../../src/pipeline/execute/backend.js';
import { bench, scratch } from '../support/bench.js';
import { type Call, type Script, scripted, scriptedDevice } from '../support/scripted.js';

/** What a command did. */
export interface Trial {
  code: number | null;
  stdout: string;
  stderr: string;
  /** The rounds that it asked of the scripted devices. */
  calls: Call[];
  /** A file's text, which is empty where there is no such file. */
  file(path: string): string;
  results(folder?: string): Results;
}

export interface Evidence {
  /** What follows the flag. */
  value?: string;
  /** The command line that both trials have, where that is not the mode's usual one. */
  line?: string;
  /** Command lines that come first, in the same folder. */
  after?: string[];
  sees(trial: Trial): unknown;
  /** What is seen with the flag. */
  is: unknown;
}

/** One way of using a command. */
export interface Mode {
  /** The usual command line. Flags go after its first word. */
  line: string;
  /** The flags that make it this mode, and have their evidence in another. */
  chosenBy?: string[];
  folder(): string;
  /** Set where the command must have a process of its own. */
  env?: NodeJS.ProcessEnv;
  /** In place of the scripted devices. */
  backend?: Backend;
  flags: Record<string, Evidence>;
}

const DEVICES = [scriptedDevice('a'), scriptedDevice('b', { type: 'cpu' })];
const byCost: Script = ({ values: { n = 1, cost = 1 } }) => 1e6 * Number(n) * Number(cost);

export async function attempt(
  { folder, env, backend: real }: Mode,
  lines: string[],
  flag: string[] = [],
): Promise<Trial> {
  const cwd = folder();
  const perform = async (line: string, more: string[]) => {
    const [command, ...rest] = line.split(' ');
    const backend = scripted(byCost, DEVICES);
    return {
      ...(await bench([command, ...more, ...rest], { cwd, env, backend: real ?? backend })),
      calls: backend.calls,
    };
  };
  for (const line of lines.slice(0, -1)) await perform(line, []);
  const file = (path: string) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), 'utf8') : '');
  const results = (out = 'out') => JSON.parse(file(`${out}/results.json`) || '{}');
  return { ...(await perform(lines.at(-1), flag)), file, results };
}

export function prints(text: string | RegExp, stream: 'stdout' | 'stderr' = 'stdout') {
  return { sees: (trial: Trial) => trial[stream], is: matching(text) };
}

export function writes(path: string, text: string | RegExp = /./) {
  return { sees: ({ file }: Trial) => file(path), is: matching(text) };
}

export function exits(code: number) {
  return { sees: (trial: Trial) => trial.code, is: code };
}

/** What a host does with the command is for `test/hosts/`. */
export const ON = {
  '--on': {
    value: 'nowhere',
    sees: ({ stdout, stderr }: Trial) => stdout + stderr,
    is: matching('ssh went to nowhere'),
  },
};

/** The distinct values of something in the rounds that were asked for, in order. */
export function asks(of: (call: Call) => unknown, is: unknown[]) {
  return { sees: ({ calls }: Trial) => [...new Set(calls.map(of))].sort(), is };
}

/** For a flag that a mode cannot honour. */
export function refused(flag: string, value?: string): Record<string, Evidence> {
  const sees = ({ code, stderr }: Trial) => code === 2 && stderr.startsWith(`error: ${flag} `);
  return { [flag]: { value, sees, is: true } };
}

function matching(text: string | RegExp) {
  return typeof text === 'string' ? expect.stringContaining(text) : expect.stringMatching(text);
}

/** A folder with stand-ins for Slurm's commands and ssh. A job with a time limit is run, at once and here. */
export function standIns() {
  const folder = scratch({
    ssh: `#!/bin/sh
while [ "$1" != -- ]; do shift; done
echo "ssh went to $2" >&2
`,
    squeue: '#!/bin/sh\n',
    sbatch: `#!/bin/sh
for script; do :; done
case "$*" in *--time=*) SLURM_ARRAY_TASK_ID=1 SLURM_CPUS_ON_NODE=1 sh "$script" >&2 ;; esac
echo 1
`,
  });
  for (const name of ['ssh', 'squeue', 'sbatch']) chmodSync(join(folder, name), 0o755);
  return folder;
}
