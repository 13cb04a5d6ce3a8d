// Stands for an executor that lives on a host, beside its device.

import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { serialize } from 'node:v8';
import type { Job } from '../../core/protocol/job.js';
import type { Calibration, Outcome, RoundRequest } from '../../core/protocol/messages.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import type { FoundDevice } from '../../pipeline/devices/discover.js';
import type { Executor } from '../../pipeline/execute/executor.js';
import type { Timings } from '../../pipeline/execute/timings.js';
import type { Link } from './link.js';
import { type Notice, outputsOf, recentJobs } from './messages.js';
import { FileSender } from './send-files.js';

export class RemoteExecutor implements Executor {
  readonly lost: AbortSignal;
  readonly #link: Link;
  readonly #timings: Timings;
  readonly #jobs = recentJobs();
  readonly #sendFiles: () => Promise<void>;

  constructor(link: Link, device: FoundDevice, timings: Timings, files: () => string[]) {
    const sender = new FileSender(link);
    this.lost = link.lost;
    this.#link = link;
    this.#timings = timings;
    this.#sendFiles = () => sender.send(files());
    void link.ask('use', device);
  }

  async open(): Promise<void> {
    await Promise.all([this.#link.ask('open', null), this.#sendFiles()]);
  }

  calibrate(): Promise<Calibration | undefined> {
    return this.#link.ask('calibrate', null);
  }

  async prepare(programs: ProgramPlan[], timeout: number, later?: number): Promise<void> {
    await this.#sendFiles();
    await this.#link.ask('prepare', { programs, timeout, later });
  }

  #take(notice: Notice, request: RoundRequest): void {
    if ('now' in notice) {
      this.#timings.now = notice.now;
      return;
    }
    // The host chooses only a file's name, and never its folder.
    const [, folder] = Object.entries(outputsOf(request)).find(([name]) => name === notice.output) ?? [];
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, basename(notice.name)), notice.bytes, { flag: notice.first ? 'w' : 'a' });
  }

  async run(
    { warmup, ...rest }: Job,
    request: RoundRequest,
    timeout: number,
  ): Promise<Outcome & { output: string }> {
    await this.#sendFiles();
    this.#link.onNotice = (notice) => this.#take(notice, request);
    const bytes = serialize(rest);
    const digest = createHash('sha256').update(bytes).digest('hex');
    const job = this.#jobs.get(digest) ? undefined : bytes;
    if (job) this.#jobs.set(digest, job);
    const answer = await this.#link.ask('run', { digest, job, warmup, request, timeout });
    if (!answer) return { status: 'error', message: this.lost.reason, output: '' };
    this.#timings.add(answer.spent);
    return answer.outcome;
  }

  async close(): Promise<void> {
    await this.#link.ask('close', null);
  }
}

/** For a device of a resumed run whose host cannot be reached. */
export function absentExecutor(message: string): Executor {
  const nothing = async (): Promise<undefined> => undefined;
  return {
    lost: AbortSignal.abort(message),
    open: nothing,
    calibrate: nothing,
    prepare: nothing,
    run: async () => ({ status: 'error', message, output: '' }),
    close: nothing,
  };
}
