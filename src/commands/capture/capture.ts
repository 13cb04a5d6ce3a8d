// `bench capture`: runs a program, and makes a suite of its launches.

import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../../core/protocol/errors.js';
import { type FoundDevice, selectDevices, surveyDevices } from '../../pipeline/devices/discover.js';
import { makeFolder, writing } from '../../pipeline/results/folder.js';
import { Commented, printSuite } from '../../pipeline/suite/yaml/print-yaml.js';
import { section } from '../init/declarations.js';
import { observe } from '../preload/observe.js';
import {
  meanTime,
  type RecordedKernel,
  type Recording,
  readRecording,
  whatIsUnseen,
} from '../preload/recording.js';
import { SUITE_FILE, SuiteFolder } from './folder.js';
import { kernelBenchmarks } from './kernel-benchmarks.js';
import type { CaptureOptions, Made, Status, Workshop } from './made.js';
import { writeOrigins } from './origins.js';
import { sequenceBenchmark } from './sequence/sequence.js';
import { enoughData } from './status.js';
import { Translator } from './translator.js';
import { TrialRunner } from './trials/trial-runner.js';

export interface KernelOutcome extends Status {
  /** The kernel's name, numbered where the program built it in several ways. */
  name: string;
  /** The name of the benchmark that it is in. */
  benchmark?: string;
  launches: number;
  /** The mean of a launch, in nanoseconds. */
  time?: number;
}

export interface Capture {
  kernels: KernelOutcome[];
  /** Absent where no kernel could be kept. */
  suite?: string;
  /** Where the limit on data left a kernel out, a value of `--max-data` that is enough for all. */
  enough?: string;
  unseen?: string;
}

/** All is made in here, and moved out when it is whole. What a killed capture left in it is cleared away. */
const UNFINISHED = '.recording';
const USUAL_TIMEOUT = 60e9;
/** A trial may take this many times as long as the program's slowest build or launch. */
const PATIENCE = 10;
const INTRODUCTION = [
  "Each benchmark is checked against what the program's own kernels computed.",
  'To tune a kernel, list more values under its `parameters`. `bench inject` runs the program with your edits.',
];

function workshopFor(
  recording: Recording,
  devices: FoundDevice[],
  folder: SuiteFolder,
  options: CaptureOptions,
  signal?: AbortSignal,
): Workshop {
  const slowest = recording.log.reduce(
    (most, { action, called, returned, ran }) =>
      Math.max(most, action === 'build' ? returned - called : (ran?.time ?? 0)),
    0,
  );
  const timeout = options.timeout ?? Math.max(USUAL_TIMEOUT, PATIENCE * slowest);
  const translator = new Translator(
    folder,
    recording.kernels.filter(({ wanted }) => wanted),
    timeout,
  );
  signal?.addEventListener('abort', () => void translator.close());
  const setup = {
    folder,
    scratch: resolve(options.out, UNFINISHED),
    timeout,
    signal,
    onProgress: options.onProgress,
  };
  return {
    options,
    translator,
    timeout: timeout > USUAL_TIMEOUT ? `${Math.ceil(timeout / 1e9)}s` : undefined,
    deviceFor: (command) =>
      devices.find(({ facts }) => facts.name === command?.device.trim()) ?? (devices[0] as FoundDevice),
    runnerOn: ({ facts }) => new TrialRunner({ ...setup, device: facts.id }),
  };
}

function publish(made: Made[], folder: SuiteFolder, out: string): void {
  const name = new Commented(basename(resolve(out)), { above: INTRODUCTION });
  const text = printSuite({ name, benchmarks: section(made.map((each) => [each.name, each.benchmark])) });
  writeFileSync(join(folder.path, SUITE_FILE), text);
  folder.keepOnlyDataIn(text);
  writeOrigins(folder.path, made);
  for (const file of readdirSync(folder.path)) renameSync(join(folder.path, file), join(out, file));
}

async function makeSuite(
  recording: Recording,
  devices: FoundDevice[],
  options: CaptureOptions,
  signal?: AbortSignal,
): Promise<Capture> {
  const folder = new SuiteFolder(resolve(options.out, UNFINISHED, 'suite'));
  mkdirSync(folder.path);
  const statuses = new Map<RecordedKernel, Status & { benchmark?: string }>();
  const leftOut = (kernel: RecordedKernel, why: string): void =>
    void statuses.set(kernel, { status: 'left out', notes: [why] });
  const workshop = workshopFor(recording, devices, folder, options, signal);
  const made = await (options.sequence ? sequenceBenchmark : kernelBenchmarks)(
    recording,
    workshop,
    leftOut,
  ).finally(() => workshop.translator.close());
  for (const { kernels, name, status, notes } of made)
    for (const { recorded } of kernels) statuses.set(recorded, { status, notes, benchmark: name });
  const kept = made.length > 0 && !signal?.aborted;
  if (kept) publish(made, folder, options.out);
  const kernels = recording.kernels.map((kernel) => ({
    name: kernel.label,
    launches: kernel.launches.length,
    time: meanTime(kernel.launches),
    ...(statuses.get(kernel) ?? { status: 'not chosen' as const, notes: [] }),
  }));
  const cramped =
    !options.sequence && kernels.some(({ notes }) => notes.some((note) => note.includes('past its limit')));
  return {
    kernels,
    suite: kept ? join(options.out, SUITE_FILE) : undefined,
    enough: cramped ? enoughData(recording) : undefined,
    unseen: whatIsUnseen(recording),
  };
}

export async function capture(command: string[], options: CaptureOptions): Promise<Capture> {
  const { out, launch: launches, maxData, kernel: kernels, device, sequence } = options;
  if (sequence && kernels)
    throw new InputError('a sequence has all its kernels, so --kernel cannot choose some');
  const [first = 1, last = first, more] = launches ?? [];
  if (sequence && (first === 'last' || more || (last !== 'last' && last < first) || launches?.length === 1))
    throw new InputError(
      "with --sequence, --launch takes the first and the last of the program's launches, as in 5,40 or 1,last",
    );
  const existed = existsSync(out);
  if (existed && writing(out, () => readdirSync(out)).some((name) => name !== UNFINISHED))
    throw new InputError(`${out} is not empty, and is left as it is\n  hint: name another folder with --out`);
  // A missing device should not cost a run of the program.
  const devices = selectDevices(await surveyDevices(), device === undefined ? [] : [device]);
  const recording = resolve(out, UNFINISHED);
  writing(out, () => {
    makeFolder(out);
    rmSync(recording, { recursive: true, force: true });
    mkdirSync(recording);
  });
  try {
    const mode = sequence ? 'sequence' : 'launches';
    const signal = options.onEnded(await observe(command, { mode, recording, kernels, launches, maxData }));
    return await makeSuite(
      writing(out, () => readRecording(recording)),
      devices,
      options,
      signal,
    ).catch((error) =>
      writing(out, () => {
        throw error;
      }),
    );
  } finally {
    rmSync(recording, { recursive: true, force: true });
    if (!existed && existsSync(out) && readdirSync(out).length === 0) rmdirSync(out);
  }
}
