// Runs the benchmarks of a capture, to settle how their outputs start and to see that they validate.

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { CaseResult } from '../../core/stored/results.js';
import { dumpFolder } from '../../pipeline/execute/case-runner.js';
import { runPlan } from '../../pipeline/execute/run.js';
import { makePlan } from '../../pipeline/plan/plan.js';
import { loadSuites } from '../../pipeline/suite/load.js';
import type { CapturedBenchmark } from './benchmark.js';
import { blankStart, blankTrials } from './blank.js';
import type { Part } from './buffers.js';
import { areEqual, type Contents, fieldIn, packedIn } from './contents.js';
import type { SuiteWriter } from './suite.js';

/** Each trial of blank contents is a run, and a kernel seldom has more outputs. */
const MOST_TRIALS = 6;
/** How often a benchmark that fails its checks is run again, to see whether it agrees even with itself. */
const REPEATS = 3;
const ONCE = { iterations: 1, warmup: 0 };

interface TrialSetup {
  writer: SuiteWriter;
  /** A folder for files that are not kept. */
  scratch: string;
  /** The id of the device. */
  device: string;
  signal?: AbortSignal;
}

interface Ran {
  result?: CaseResult;
  /** What the run left in a part, where it got so far. */
  left(part: Part): Contents | undefined;
}

function partsOf({ buffers }: CapturedBenchmark): Part[] {
  return buffers.flatMap(({ parts }) => parts);
}

export class Trials {
  readonly #setup: TrialSetup;
  #files = 0;

  constructor(setup: TrialSetup) {
    this.#setup = setup;
  }

  #newPath(): string {
    return join(this.#setup.scratch, `${this.#setup.device.replace(/\W/g, '')}-${this.#files++}`);
  }

  /** With a `dump`, a run has no checks, and serves to see what it leaves. */
  async #run(benchmarks: CapturedBenchmark[], dump?: string): Promise<Map<CapturedBenchmark, Ran>> {
    const { writer, device, signal } = this.#setup;
    if (benchmarks.length === 0 || signal?.aborted) return new Map();
    const content = { defaults: ONCE, benchmarks: writer.draft(benchmarks, dump === undefined) };
    const plan = makePlan(loadSuites([{ content, folder: writer.folder.path, file: 'trial.yaml' }]));
    const { cases } = await runPlan(plan, { devices: [device], rounds: 1, dump, signal });
    return new Map(
      benchmarks.map((benchmark) => {
        const result = cases.find((each) => each.benchmark === benchmark.name);
        const left = (part: Part): Contents | undefined => {
          const { name } = benchmark.buffers.find(({ parts }) => parts.includes(part)) ?? {};
          const file = dump && result && join(dumpFolder(dump, result), `${name}.npy`);
          if (!file || !existsSync(file)) return undefined;
          return part.fields.length > 0
            ? fieldIn(file, part.fields.join('.'), part.after)
            : packedIn(file, part.after);
        };
        return [benchmark, { result, left }];
      }),
    );
  }

  /** Sets `blank` on the outputs that their kernels do not read. */
  async #findBlanks(benchmarks: CapturedBenchmark[]): Promise<void> {
    const waiting = new Map(benchmarks.map((each) => [each, blankTrials(each).slice(0, MOST_TRIALS)]));
    for (;;) {
      const trials = [...waiting].flatMap(([benchmark, sets]) => {
        while (sets[0]?.every(({ blank }) => blank)) sets.shift();
        const parts = sets.shift();
        return parts ? { benchmark, parts } : [];
      });
      if (trials.length === 0) return;
      for (const part of trials.flatMap(({ parts }) => parts)) part.blank = 'everywhere';
      const dump = this.#newPath();
      const ran = await this.#run(
        trials.map(({ benchmark }) => benchmark),
        dump,
      );
      for (const { benchmark, parts } of trials) {
        for (const part of parts) {
          const left = ran.get(benchmark)?.left(part);
          part.blank = left && blankStart(part, left, this.#newPath());
        }
      }
      rmSync(dump, { recursive: true, force: true });
    }
  }

  /** Marks the parts in which runs from the same contents disagree. Gives the benchmarks that have any. */
  async #findUnsteady(benchmarks: CapturedBenchmark[]): Promise<CapturedBenchmark[]> {
    const first = await this.#run(benchmarks, this.#newPath());
    for (let repeat = 1; repeat < REPEATS; repeat++) {
      for (const [benchmark, again] of await this.#run(benchmarks, this.#newPath())) {
        for (const part of partsOf(benchmark)) {
          const [one, other] = [first.get(benchmark)?.left(part), again.left(part)];
          if (one && other && !areEqual(one, other)) part.unsteady = 'unchecked';
        }
      }
    }
    return benchmarks.filter((benchmark) => partsOf(benchmark).some(({ unsteady }) => unsteady));
  }

  /** Atomic appends give the same values in another order, and those can be checked once they are sorted. */
  async #findReordered(benchmark: CapturedBenchmark): Promise<void> {
    const unsteady = partsOf(benchmark).filter((part) => part.unsteady);
    for (const part of unsteady.slice(0, MOST_TRIALS)) {
      part.unsteady = 'sorted';
      const ran = await this.#run([benchmark]);
      if (ran.get(benchmark)?.result?.status !== 'ok') part.unsteady = 'unchecked';
    }
  }

  /** Gives the result of each benchmark in its final form; after an abort, of only some. */
  async settle(benchmarks: CapturedBenchmark[]): Promise<Map<CapturedBenchmark, CaseResult | undefined>> {
    const results = new Map<CapturedBenchmark, CaseResult | undefined>();
    const verify = async (some: CapturedBenchmark[]): Promise<void> => {
      for (const [benchmark, { result }] of await this.#run(some)) results.set(benchmark, result);
    };
    const invalid = (): CapturedBenchmark[] =>
      benchmarks.filter((each) => results.get(each)?.status === 'invalid');
    await this.#findBlanks(benchmarks);
    await verify(benchmarks);

    // Blank contents in one output may make another wrong, so a benchmark that fails is tried without any.
    const blanked = invalid().filter((each) => partsOf(each).some(({ blank }) => blank));
    for (const part of blanked.flatMap(partsOf)) part.blank = undefined;
    await verify(blanked);
    const unsteady = await this.#findUnsteady(invalid());
    for (const benchmark of unsteady) await this.#findReordered(benchmark);
    await verify(unsteady);
    return results;
  }
}
