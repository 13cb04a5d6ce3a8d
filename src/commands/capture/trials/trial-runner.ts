// Runs drafts of benchmarks, all of one experiment together.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../../core/protocol/errors.js';
import type { CaseResult } from '../../../core/stored/results.js';
import { dumpFolder } from '../../../pipeline/execute/case-runner.js';
import { type RunOptions, runPlan } from '../../../pipeline/execute/run.js';
import { makePlan } from '../../../pipeline/plan/plan.js';
import { loadSuites } from '../../../pipeline/suite/load.js';
import type { Item } from '../../../pipeline/suite/yaml/print-yaml.js';
import { section } from '../../init/declarations.js';
import type { Part } from '../buffers.js';
import { type Contents, fieldIn, packedIn } from '../contents.js';
import type { SuiteFolder } from '../folder.js';

const ONCE = { iterations: 1, warmup: 0 };

export interface TrialSetup {
  folder: SuiteFolder;
  /** A folder for files that are not kept. */
  scratch: string;
  /** The id of the device. */
  device: string;
  /** Nanoseconds. */
  timeout: number;
  signal?: AbortSignal;
  onProgress?: (doing: string, done: number, all: number) => void;
}

export interface Ran {
  /** Of its cases. There are none after an abort. */
  results: CaseResult[];
  /** What its first case left in a part of the buffer of this name, where it got so far. */
  left(name: string, part: Part): Contents | undefined;
}

export function isValidated({ results }: Pick<Ran, 'results'>): boolean {
  return results.length > 0 && results.every((result) => result.status === 'ok' && result.validated);
}

export class TrialRunner {
  readonly folder: SuiteFolder;
  readonly #setup: TrialSetup;
  #files = 0;

  constructor(setup: TrialSetup) {
    this.#setup = setup;
    this.folder = setup.folder;
  }

  readonly newPath = (): string =>
    join(this.#setup.scratch, `${this.#setup.device.replace(/\W/g, '')}-${this.#files++}`);

  /** With `dumps`, what each run leaves is kept to look at. A draft that no plan can be made of gets that as its error. */
  async run(doing: string, drafts: Item[], dumps = false): Promise<Ran[]> {
    const { folder, device, timeout, signal, onProgress } = this.#setup;
    const planOf = (some: [string, Item][]): ReturnType<typeof makePlan> =>
      makePlan(
        loadSuites([
          { content: { defaults: ONCE, benchmarks: section(some) }, folder: folder.path, file: 'trial.yaml' },
        ]),
      );
    const faults: CaseResult[] = [];
    const sound = drafts
      .map((draft, at): [string, Item] => [`trial-${at}`, draft])
      .filter((each) => {
        try {
          return planOf([each]);
        } catch (error) {
          const message = messageOf(error).replace(/^.*?error: (.*)[\s\S]*/, '$1');
          return !faults.push({
            suite: 'trial',
            benchmark: each[0],
            parameters: {},
            device,
            host: '',
            status: 'error',
            message,
          });
        }
      });
    const dump = dumps ? this.newPath() : undefined;
    const options: RunOptions = { devices: [device], rounds: 1, dump, timeout, signal };
    options.onProgress = ({ done, cases }) => onProgress?.(doing, Math.round(done * cases), cases);
    const { cases } =
      sound.length > 0 && !signal?.aborted ? await runPlan(planOf(sound), options) : { cases: [] };
    return drafts.map((_, at) => {
      const results = [...faults, ...cases].filter(({ benchmark }) => benchmark === `trial-${at}`);
      const left = (name: string, { fields, after }: Part): Contents | undefined => {
        const file = dump && results[0]?.status === 'ok' && join(dumpFolder(dump, results[0]), `${name}.npy`);
        if (!file || !existsSync(file)) return undefined;
        return fields.length > 0 ? fieldIn(file, fields.join('.'), after) : packedIn(file, after);
      };
      return { results, left };
    });
  }
}
