// Runs a program with the library in it.

import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../../core/protocol/errors.js';
import { captureLibrary } from './library.js';

/** In the order of the library's own. */
const MODES = ['trace', 'launches', 'sequence', 'inject'] as const;

export interface Observing {
  mode: (typeof MODES)[number];
  /** Where the library writes. */
  recording: string;
  kernels?: string[];
  launches?: (number | 'last')[];
  maxData?: number;
}

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** When the program began and ended, in nanoseconds on the clock of its log. */
  began: number;
  ended: number;
}

/** With these, a program loads binaries from an earlier run, and the source is never seen. */
function withoutCaches(program: string, recording: string): NodeJS.ProcessEnv {
  return {
    PYOPENCL_NO_CACHE: '1',
    OPENCV_OPENCL_CACHE_ENABLE: '0',
    CLFFT_CACHE_PATH: undefined,
    VIENNACL_CACHE_PATH: undefined,
    // It has no switch, so it gets an empty cache.
    ...(basename(program).startsWith('hashcat') && { XDG_CACHE_HOME: join(recording, 'cache') }),
  };
}

function environmentOf(program: string, observing: Observing): NodeJS.ProcessEnv {
  const { mode, recording, kernels = [], launches = [], maxData = 0 } = observing;
  const { env } = process;
  return {
    ...env,
    // A trace is of the program as it usually runs.
    ...(mode !== 'trace' && withoutCaches(program, recording)),
    LD_PRELOAD: [env.LD_PRELOAD, captureLibrary()].filter(Boolean).join(':'),
    OPENCL_BENCH_CAPTURE: recording,
    OPENCL_BENCH_KERNELS: kernels.join(' '),
    OPENCL_BENCH_LAUNCHES: launches.length > 0 ? ` ${launches.join(' ')} ` : '',
    OPENCL_BENCH_SETTINGS: `${MODES.indexOf(mode)} ${maxData} ${process.pid}`,
    // AddressSanitizer otherwise refuses to start behind a preloaded library.
    ASAN_OPTIONS: ['verify_asan_link_order=0', env.ASAN_OPTIONS].filter(Boolean).join(':'),
  };
}

/** The program has the terminal to itself, and a signal ends it and not the command. */
export function observe([command = '', ...args]: string[], observing: Observing): Promise<Ending> {
  for (const name of ['cache', 'data', 'kernels', 'kept', 'log'])
    mkdirSync(join(observing.recording, name), { recursive: true });
  const lifeline = join(observing.recording, 'lifeline');
  writeFileSync(lifeline, '');
  const env = environmentOf(command, observing);
  const began = Number(process.hrtime.bigint());
  const child = spawn(command, args, { stdio: 'inherit', env });
  // A terminal sends Ctrl-C to the program too, and a second one might end it more roughly.
  const handlers = Object.entries({
    SIGINT: () => {},
    SIGQUIT: () => {},
    SIGTERM: () => child.kill('SIGTERM'),
    SIGHUP: () => child.kill('SIGHUP'),
  });
  for (const [name, handler] of handlers) process.on(name, handler);
  return new Promise<Ending>((resolve, reject) => {
    child.on('exit', (code, signal) =>
      resolve({ code, signal, began, ended: Number(process.hrtime.bigint()) }),
    );
    child.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      const causes: Record<string, string> = {
        ENOENT: `there is no such program${command.includes('/') ? '' : `\n  hint: for one in this folder, write ./${command}`}`,
        EACCES: 'it is not executable',
      };
      reject(new InputError(`cannot run ${command}: ${causes[code ?? ''] ?? message}`));
    });
  }).finally(() => {
    rmSync(lifeline, { force: true });
    for (const [name, handler] of handlers) process.off(name, handler);
  });
}
