import { type ChildProcess, fork } from 'node:child_process';

import type { Socket } from 'node:net';
import { setTimeout as sleep, setImmediate as yieldToEvents } from 'node:timers/promises';
import type { News, Phase, PhaseChange, Reply, Requests } from '../../core/protocol/messages.js';
import { poclCache } from './pocl-cache.js';
import { threadCount } from './threads.js';

// Always the built file, so that this also works where the sources are run directly, as in tests.
const ENTRY = new URL('../../../dist/worker/main.js', import.meta.url);

/**
 * V8 would compile and collect garbage in the background, also while a case is timed. And the threads that share
 * a check would queue for its few compilers, running slow code meanwhile.
 */
const V8_FLAGS = ['--single-threaded', '--no-memory-reducer'];

/** The most of a case's printing that is kept. */
const OUTPUT_LIMIT = 8192;
/**
 * How long to wait after a worker dies unexpectedly. Its last output may still be in the pipes. Also, a
 * scheduler may signal each process of a job in turn, and the parent must get its own signal before it
 * records a crash.
 */
const EXIT_WAIT_MS = 100;
/**
 * A timeout is counted in this many ticks, not read from a clock. While the process is suspended, as by Ctrl-Z,
 * only one tick passes.
 */
const TICKS = 20;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** The worker leads a process group, so that Ctrl-C reaches only the parent, and its compilers die with it. */
const GROUPED = process.platform !== 'win32';

/** The worker died, or was killed for taking too long. */
export class WorkerLost extends Error {
  readonly status: 'crashed' | 'timeout';

  constructor(status: 'crashed' | 'timeout', message: string) {
    super(message);
    this.status = status;
  }
}

export interface Deadline {
  /** Nanoseconds, for each phase. */
  timeout: number;
  phase: Phase | 'start-up';
  onPhase?: (change: PhaseChange) => void;
  onNews?: (news: News) => void;
}

/** A child process that answers one request at a time. */
export class WorkerProcess {
  alive = true;
  readonly #child: ChildProcess;
  readonly #exited: Promise<void>;
  #output: Buffer[] = [];
  #printed = 0;
  #listener: ((event: Reply | { exit: string }) => void) | undefined;

  constructor(environment: NodeJS.ProcessEnv = {}) {
    this.#child = fork(ENTRY, [String(process.pid)], {
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      detached: GROUPED,
      execArgv: V8_FLAGS,
      env: { ...process.env, ...poclCache().environment, ...threadCount(), ...environment },
    });
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream?.on('data', (chunk: Buffer) => {
        if (this.#printed < OUTPUT_LIMIT) this.#output.push(chunk);
        this.#printed += chunk.length;
      });
    }
    this.#child.on('message', (reply: Reply) => this.#listener?.(reply));
    this.#exited = new Promise((resolve) => {
      const ended = (how: string): void => {
        const settled = this.alive ? sleep(EXIT_WAIT_MS) : this.#drain();
        void this.kill();
        void settled.then(() => resolve(this.#listener?.({ exit: how })));
      };
      this.#child.on('exit', (code, signal) =>
        ended(signal ? `was killed by ${signal}` : `exited with code ${code}`),
      );
      this.#child.on('error', (error) => this.#child.pid ?? ended(`could not start: ${error.message}`));
    });
  }

  /**
   * Waits for the worker's output. It is written before the reply, so one more turn of the event loop reads
   * all of it.
   */
  async #drain(): Promise<void> {
    await yieldToEvents();
    await yieldToEvents();
  }

  /** Rejects with `WorkerLost`, or with an error that the worker reports. */
  ask<K extends keyof Requests>(
    type: K,
    ask: Requests[K]['ask'],
    { timeout, phase: first, onPhase, onNews }: Deadline,
  ): Promise<Requests[K]['answer']> {
    return new Promise((resolve, reject) => {
      let phase = first;
      const settle = (action: () => void): void => {
        clearInterval(timer);
        this.#listener = undefined;
        action();
      };
      let ticks = 0;
      const timer = setInterval(
        () => {
          if (++ticks < TICKS) return;
          settle(
            () =>
              void this.kill().then(() =>
                reject(new WorkerLost('timeout', `the ${phase} took longer than ${timeout / 1e9} s`)),
              ),
          );
        },
        Math.min(Math.ceil(timeout / 1e6 / TICKS), LONGEST_TIMER_MS),
      );
      this.#listener = (event) => {
        if ('phase' in event) {
          phase = event.phase;
          onPhase?.(event);
          ticks = -(TICKS * (event.extra ?? 0)) / timeout;
          timer.refresh();
        } else if ('activity' in event) onNews?.(event);
        else if ('answer' in event) settle(() => resolve(event.answer as Requests[K]['answer']));
        else
          settle(() =>
            reject(
              'exit' in event
                ? new WorkerLost('crashed', `the worker ${event.exit} during the ${phase}`)
                : new Error(event.error),
            ),
          );
      };
      if (this.alive) this.#child.send({ type, ask }, () => {});
      else this.#listener({ exit: 'had died' });
    });
  }

  /** Whether the program waits for this process. One that it leaves behind ends by itself. */
  holdsProgram(holds: boolean): void {
    const { stdout, stderr, channel } = this.#child;
    for (const handle of [this.#child, channel, stdout as Socket | null, stderr as Socket | null])
      handle?.[holds ? 'ref' : 'unref']();
  }

  /** What has been printed since the last call. */
  async takeOutput(): Promise<string> {
    await this.#drain();
    const text = Buffer.concat(this.#output).toString('utf8', 0, OUTPUT_LIMIT);
    const cut = this.#printed > OUTPUT_LIMIT;
    this.#output = [];
    this.#printed = 0;
    return cut ? `${text}\n[the rest is left out]` : text;
  }

  /** Resolves once the process is gone. */
  kill(): Promise<void> {
    const { pid } = this.#child;
    try {
      if (this.alive && pid !== undefined) process.kill(GROUPED ? -pid : pid, 'SIGKILL');
    } catch {
      // It is gone already, and has left no compiler behind.
    }
    this.alive = false;
    return this.#exited;
  }
}
