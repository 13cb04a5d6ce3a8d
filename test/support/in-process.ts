// Runs the built command in the test's own process. That saves starting Node and loading the reports'
// libraries, which for a small suite take longer than the run.

import type { EventEmitter } from 'node:events';
import { format } from 'node:util';
import { vi } from 'vitest';
// The modules as tsc wrote them, in which tests can replace the backend. The command itself is a bundle of them.
import { runCommandLine } from '../../dist/cli/program.js';

/** The events that the command listens for until its process ends. */
const LISTENED_FOR: [EventEmitter, string][] = [
  [process, 'SIGINT'],
  [process, 'SIGTERM'],
  [process.stdout, 'error'],
  [process.stderr, 'error'],
];

let running = false;

/** Gives the function that removes every listener added since. */
function watchListeners() {
  const before = LISTENED_FOR.map(([emitter, event]) => emitter.listeners(event));
  return () => {
    for (const [at, [emitter, event]] of LISTENED_FOR.entries())
      for (const listener of emitter.listeners(event))
        if (!before[at].includes(listener)) emitter.off(event, listener);
  };
}

export async function runInProcess(main: string, args: string[], cwd: string) {
  if (running) throw new Error('One command runs at a time in this process: use `start` for a second.');
  const output = { stdout: '', stderr: '' };
  const keep = (name: keyof typeof output, text: unknown) => {
    output[name] += text;
    return true;
  };
  const before = { argv: process.argv, cwd: process.cwd() };
  process.chdir(cwd);
  process.argv = [process.execPath, main, ...args];
  running = true;
  const removeListeners = watchListeners();
  const spies = [
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => keep('stdout', text)),
    vi.spyOn(process.stderr, 'write').mockImplementation((text) => keep('stderr', text)),
    vi.spyOn(console, 'log').mockImplementation((...parts) => keep('stdout', `${format(...parts)}\n`)),
    vi.spyOn(console, 'error').mockImplementation((...parts) => keep('stderr', `${format(...parts)}\n`)),
  ];
  try {
    await runCommandLine();
    return { ...output, code: Number(process.exitCode ?? 0) };
  } finally {
    for (const spy of spies) spy.mockRestore();
    removeListeners();
    process.exitCode = undefined;
    process.argv = before.argv;
    process.chdir(before.cwd);
    running = false;
  }
}
