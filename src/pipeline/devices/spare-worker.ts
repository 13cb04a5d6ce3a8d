// Drivers can take a second to start in each process. So a worker is started ahead of need, and the one that
// listed the devices goes on to open one.

import { WorkerProcess } from './worker-process.js';

/** A spare worker that nobody has taken by then is ended. */
const PATIENCE_MS = 10_000;

let spare: { worker: WorkerProcess; inherits: string; timer: NodeJS.Timeout } | undefined;

/** All that a new worker would inherit. */
function inheritance(environment: NodeJS.ProcessEnv): string {
  return JSON.stringify([process.cwd(), process.env, environment]);
}

function endSpare(): void {
  void spare?.worker.kill();
}

/** Keeps an idle worker for the next to ask. It does not keep the program from ending. */
export function keepSpare(worker: WorkerProcess, environment: NodeJS.ProcessEnv): void {
  endSpare();
  clearTimeout(spare?.timer);
  // It ends before temporary folders are removed, since a driver that is still starting would make its own again.
  process.off('exit', endSpare).prependListener('exit', endSpare);
  worker.holdsProgram(false);
  const timer = setTimeout(() => void worker.kill(), PATIENCE_MS).unref();
  spare = { worker, inherits: inheritance(environment), timer };
}

export function startSpare(): void {
  keepSpare(new WorkerProcess(), {});
}

/** A worker that has not opened a device. */
export function takeWorker(environment: NodeJS.ProcessEnv): WorkerProcess {
  if (!spare?.worker.alive || spare.inherits !== inheritance(environment))
    return new WorkerProcess(environment);
  const { worker, timer } = spare;
  spare = undefined;
  clearTimeout(timer);
  worker.holdsProgram(true);
  return worker;
}
