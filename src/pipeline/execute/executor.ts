import { messageOf } from '../../core/protocol/errors.js';
import { type Job, programsOf, STAGES } from '../../core/protocol/job.js';
import type {
  Activity,
  Calibration,
  Failure,
  News,
  Outcome,
  Phase,
  PhaseChange,
  RoundRequest,
} from '../../core/protocol/messages.js';
import { allSteps } from '../../core/protocol/steps/index.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import { type TemporaryFolder, temporaryFolder } from '../../core/protocol/temporary.js';
import type { Leftovers } from '../../core/stored/journal.js';
import { DeviceWorker } from '../devices/device-worker.js';
import { type FoundDevice, STARTUP } from '../devices/discover.js';
import { WorkerLost, type WorkerProcess } from '../devices/worker-process.js';
import { Builders } from './builders.js';
import { Timings } from './timings.js';

/** Runs jobs on one device. Timeouts are in nanoseconds. */
export interface Executor {
  /** Aborts, with a message as its reason, if the device's machine is lost. No later outcome says anything of its case. */
  readonly lost?: AbortSignal;
  /** Opens the device ahead of its first use. What fails here shows then. */
  open(): Promise<void>;
  /** Nothing where it cannot be measured. */
  calibrate(): Promise<Calibration | undefined>;
  /** Builds programs side by side; `later` more are expected. What fails here shows when its case is run. */
  prepare(programs: ProgramPlan[], timeout: number, later?: number): Promise<void>;
  /** Never rejects: whatever goes wrong is the outcome. */
  run(job: Job, request: RoundRequest, timeout: number): Promise<Outcome & { output: string }>;
  /** Ends what is running, too. Unless `waits` is false, it resolves only once the device is free again. */
  close(waits?: boolean): Promise<void>;
}

const TIMEOUT_HINTS: Record<string, string> = {
  validation: 'look for an endless kernel; a long check can take `sample`; or raise `timeout`',
  sampling: 'lower `iterations` or `warmup`, or raise `timeout`',
};

function hintFor({ status, message }: WorkerLost, job: Job, phase: Phase): string | undefined {
  if (phase === 'check on other data')
    return 'the first data went well; this was with the random inputs drawn anew, most of them small and some repeated';
  if (status === 'timeout')
    return Object.entries(TIMEOUT_HINTS).find(([phase]) => message.includes(phase))?.[1];
  // Drivers hardly check a binary before they use it.
  const files = programsOf(job).flatMap(({ binary }) => binary?.file ?? []);
  return files.length > 0 ? `${files.join(' or ')} may be damaged, or built for another device` : undefined;
}

function failureOf(error: unknown, job: Job, phase: Phase): Failure {
  if (!(error instanceof WorkerLost)) return { status: 'error', message: messageOf(error), tainted: true };
  const hint = hintFor(error, job, phase);
  return { status: error.status, message: hint ? `${error.message}\n  hint: ${hint}` : error.message };
}

/** What a failure may have come from, if runs were finding what earlier ones had left. */
const EFFECTS: Partial<Record<Failure['status'], string>> = {
  crashed: 'makes a later run crash',
  timeout: 'makes a later run hang',
  error: 'makes a later run fail',
  invalid: 'makes a later run write outside a buffer',
};

const ACTIVITY_OF: Record<Phase, Activity> = {
  build: 'builds',
  validation: 'checks',
  sampling: 'sampling',
  'check of later runs': 'checks',
  'check on other data': 'checks',
  profile: 'checks',
};

/** Runs jobs in a worker process, where a crash or a hang costs only the case. */
export class WorkerExecutor implements Executor {
  readonly #worker: DeviceWorker;
  readonly #builders: Builders;
  /** The workers that have run a case. */
  readonly #used = new WeakSet<WorkerProcess>();

  /** It is made for the first `program` step. It outlasts workers, so that a crash costs no second call. */
  #programFolder: TemporaryFolder | undefined;
  /** Those of the run that it serves. */
  timings: Timings;

  /** Without `measures`, the framework's own kernels are built only if a job needs them. */
  constructor(device: FoundDevice, timings: Timings = new Timings(), measures = false) {
    this.timings = timings;
    this.#worker = new DeviceWorker(device, measures);
    this.#builders = new Builders(device, this.#worker);
  }

  async open(): Promise<void> {
    await this.#worker.open().catch(() => {});
  }

  async calibrate(): Promise<Calibration | undefined> {
    try {
      const worker = await this.#worker.open();
      const floor = await worker.ask('calibrate', null, STARTUP);
      // What the driver printed as it started belongs to no case.
      await worker.takeOutput();
      return floor;
    } catch {
      await this.#worker.process?.kill();
      return undefined;
    }
  }

  async prepare(programs: ProgramPlan[], timeout: number, later?: number): Promise<void> {
    await this.#builders.build(programs, timeout, later).catch(() => {});
    // What the compiler printed belongs to no one case.
    await this.#worker.process?.takeOutput();
  }

  #programsFor(job: Job, timeout: number): RoundRequest['programs'] {
    if (!allSteps(...STAGES.map((stage) => job[stage])).some(({ kind }) => kind === 'program'))
      return undefined;
    this.#programFolder ??= temporaryFolder('opencl-bench-');
    return { folder: this.#programFolder.path, timeout };
  }

  /** Leftovers excuse a failure only if it comes again, since a race would not. */
  async run(job: Job, request: RoundRequest, timeout: number): Promise<Outcome & { output: string }> {
    const { excuse, ...outcome } = await this.#attempt(job, request, timeout);
    const repeated = excuse && (await this.#attempt(job, request, timeout)).excuse;
    return repeated ? { status: 'restart', leftovers: excuse, output: outcome.output } : outcome;
  }

  async #attempt(
    job: Job,
    request: RoundRequest,
    timeout: number,
  ): Promise<Outcome & { output: string; excuse?: Leftovers }> {
    const phase = request.validate ? 'validation' : 'sampling';
    const timings = this.timings;
    let [fresh, reached, carried] = [true, phase as Phase, [] as string[]];
    // A worker that is lost reports no times, so its phases are timed here too.
    const seen = new Timings();
    let since: number | undefined;
    const endPhase = (): void => {
      const now = performance.now();
      if (since !== undefined) seen.add({ [timings.now.activity]: (now - since) * 1e6 });
      since = now;
    };
    const onPhase = (change: PhaseChange): void => {
      endPhase();
      [reached, carried] = [change.phase, change.carried ?? []];
      timings.now = { activity: ACTIVITY_OF[change.phase] };
    };
    const onNews = (news: News): void => {
      timings.now = news;
    };
    onPhase({ phase });
    const outcome = await this.#worker
      .open()
      .then(async (worker): Promise<Outcome> => {
        fresh = !this.#used.has(worker);
        this.#used.add(worker);
        const { spent, ...answer } = await worker.ask(
          'run',
          { job, request: { programs: this.#programsFor(job, timeout), ...request } },
          { timeout, phase, onPhase, onNews },
        );
        timings.add(spent);
        return answer;
      })
      .catch((error) => {
        endPhase();
        timings.add(seen.spent);
        return failureOf(error, job, reached);
      });
    const output = (await this.#worker.process?.takeOutput()) ?? '';
    if (outcome.status === 'ok' || outcome.status === 'restart') return { ...outcome, output };
    if (outcome.tainted) await this.#worker.process?.kill();
    // Earlier cases may have damaged the worker's memory or filled the device's, so only a fresh one can tell.
    const doubted = outcome.status === 'crashed' || (outcome.status === 'skipped' && outcome.tainted);
    if (doubted && !fresh) return this.#attempt(job, request, timeout);
    const effect = !outcome.checks && carried.length > 0 && (outcome.effect ?? EFFECTS[outcome.status]);
    return { ...outcome, output, ...(effect && { excuse: { buffers: carried, effect } }) };
  }

  /** What a `program` step gives may depend on files that no suite names, so it holds for one run only. */
  forgetProgramCalls(): void {
    this.#programFolder?.remove();
    this.#programFolder = undefined;
  }

  async close(waits?: boolean): Promise<void> {
    await Promise.all([this.#worker.close(waits), this.#builders.close(waits)]);
    this.forgetProgramCalls();
  }
}
