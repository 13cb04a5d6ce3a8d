// Runs a program with the library in it.

import { spawn } from 'node:child_process';
import { InputError } from '../../core/protocol/errors.js';

export interface Watch {
  library: string;
  /** Where the library writes. */
  recording: string;
  kernels: string[];
  launch: number;
  maxData: number;
}

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
}

function environmentOf({ library, recording, kernels, launch, maxData }: Watch): NodeJS.ProcessEnv {
  const { env } = process;
  return {
    ...env,
    LD_PRELOAD: [env.LD_PRELOAD, library].filter(Boolean).join(':'),
    OPENCL_BENCH_CAPTURE: recording,
    OPENCL_BENCH_KERNELS: kernels.join(' '),
    OPENCL_BENCH_LAUNCH: String(launch),
    OPENCL_BENCH_BYTES: String(maxData),
    // With its cache, PyOpenCL loads binaries from an earlier run, and the source is never seen.
    PYOPENCL_NO_CACHE: '1',
    // AddressSanitizer otherwise refuses to start behind a preloaded library.
    ASAN_OPTIONS: ['verify_asan_link_order=0', env.ASAN_OPTIONS].filter(Boolean).join(':'),
  };
}

/** The program has the terminal to itself, and a signal ends it and not the capture. */
export function observe([command = '', ...args]: string[], watch: Watch): Promise<Ending> {
  const child = spawn(command, args, { stdio: 'inherit', env: environmentOf(watch) });
  // A terminal sends Ctrl-C to the program too, and a second one might end it more roughly.
  const handlers = Object.entries({
    SIGINT: () => {},
    SIGQUIT: () => {},
    SIGTERM: () => child.kill('SIGTERM'),
    SIGHUP: () => child.kill('SIGHUP'),
  });
  for (const [name, handler] of handlers) process.on(name, handler);
  return new Promise<Ending>((resolve, reject) => {
    child.on('exit', (code, signal) => resolve({ code, signal }));
    child.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      const causes: Record<string, string> = {
        ENOENT: `there is no such program${command.includes('/') ? '' : `\n  hint: for one in this folder, write ./${command}`}`,
        EACCES: 'it is not executable',
      };
      reject(new InputError(`cannot run ${command}: ${causes[code ?? ''] ?? message}`));
    });
  }).finally(() => {
    for (const [name, handler] of handlers) process.off(name, handler);
  });
}
