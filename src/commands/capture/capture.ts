// `bench capture`: runs a program, and makes a suite of its launches.

import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError, messageOf } from '../../core/protocol/errors.js';
import type { KernelDescription } from '../../core/protocol/messages.js';
import { DeviceWorker } from '../../pipeline/devices/device-worker.js';
import { type FoundDevice, selectDevices, surveyDevices } from '../../pipeline/devices/discover.js';
import { programOfFiles } from '../../pipeline/plan/bind/program.js';
import { makeFolder, writing } from '../../pipeline/results/folder.js';
import { parseBuildOptions } from '../init/build-options.js';
import { KernelText } from '../init/kernel-text.js';
import { DESCRIBING } from '../init/signatures.js';
import { declaredStructs } from '../init/structs.js';
import { benchmarkOf, type CapturedBenchmark } from './benchmark.js';
import { SUITE_FILE, SuiteFolder } from './folder.js';
import { captureLibrary } from './library.js';
import { type Ending, observe } from './observe.js';
import { beginRecording, LeftOut, type RecordedKernel, readRecording } from './record.js';
import { enoughData, type KernelStatus, keptLaunch, statusOf } from './status.js';
import { SuiteWriter } from './suite.js';
import { Trials } from './trials.js';

export interface CaptureOptions {
  out: string;
  /** Globs on the names of the kernels to keep. Default: all. */
  kernel?: string[];
  /** Which launch of each kernel to keep, counted from 1. */
  launch: number;
  /** Bytes of buffer contents in all. */
  maxData: number;
  /** Where to try the benchmarks. Default: each on the device that the program used. */
  device?: string;
  /** Called when the program has ended. The signal that it gives cuts the trials short. */
  onEnded(ending: Ending, kernels: number): AbortSignal | undefined;
}

export interface KernelOutcome extends KernelStatus {
  /** The kernel's name, numbered where the program built it in several ways. */
  name: string;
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
}

/** Turns recorded kernels into benchmarks, asking a device's compiler once for each program. */
class Translator {
  readonly #folder: SuiteFolder;
  readonly #chosen: string[];
  readonly #compilers = new Map<FoundDevice, DeviceWorker>();
  readonly #described = new Map<string, KernelDescription[] | { message: string }>();

  /** `chosen` are the names of all the kernels that it will be given. */
  constructor(folder: SuiteFolder, chosen: string[]) {
    this.#folder = folder;
    this.#chosen = chosen;
  }

  async translate(
    name: string,
    kernel: RecordedKernel,
    device: FoundDevice,
    stem: string,
    options: CaptureOptions,
  ): Promise<CapturedBenchmark> {
    const launch = keptLaunch(kernel, options);
    const built = parseBuildOptions(kernel.options);
    const source = readFileSync(kernel.source as string, 'utf8');
    const searched = source.includes('include')
      ? [...built.folders, '.'].map((each) => resolve(kernel.folder, each))
      : [];
    const file = this.#folder.addSource(kernel.source as string, `${stem}.cl`, searched);
    const { program, text } = programOfFiles([join(this.#folder.path, file)], [], built.macros, built.rest);
    const key = `${device.facts.id} ${program.key}`;
    const compiler = this.#compilers.get(device) ?? new DeviceWorker(device);
    this.#compilers.set(device, compiler);
    const described =
      this.#described.get(key) ??
      (await compiler
        .open()
        .then((worker) =>
          worker.ask(
            'describe',
            { program, structs: declaredStructs(text), chosen: this.#chosen },
            DESCRIBING,
          ),
        )
        .catch((error) => ({ message: messageOf(error) })));
    this.#described.set(key, described);
    if (!Array.isArray(described))
      throw new LeftOut(`${file} does not build apart from the program: ${described.message}`);
    const description = described.find((each) => each.name === kernel.name);
    if (!description) throw new LeftOut(`${file} has no such kernel on ${device.facts.name}`);
    return benchmarkOf(name, launch, description, {
      file,
      options: parseBuildOptions(kernel.options, text.includes('##')),
      text: new KernelText(text, kernel.name),
    });
  }

  async close(): Promise<void> {
    for (const compiler of this.#compilers.values()) await compiler.close();
  }
}

function deviceFor({ launch }: RecordedKernel, devices: FoundDevice[]): FoundDevice {
  const used = launch && 'device' in launch ? launch.device.trim() : undefined;
  return devices.find(({ facts }) => facts.name === used) ?? (devices[0] as FoundDevice);
}

async function writeSuite(
  kernels: RecordedKernel[],
  devices: FoundDevice[],
  { scratch, signal }: { scratch: string; signal?: AbortSignal },
  options: CaptureOptions,
): Promise<Capture> {
  const folder = new SuiteFolder(resolve(options.out));
  const writer = new SuiteWriter(folder);
  const translator = new Translator(
    folder,
    kernels.flatMap(({ name, wanted }) => (wanted ? name : [])),
  );
  const outcomes: KernelOutcome[] = [];
  const made: { benchmark: CapturedBenchmark; outcome: KernelOutcome; device: FoundDevice }[] = [];
  try {
    for (const [place, kernel] of kernels.entries()) {
      const twins = kernels.slice(0, place).filter(({ name }) => name === kernel.name).length;
      const name = twins > 0 ? `${kernel.name}-${twins + 1}` : kernel.name;
      const outcome: KernelOutcome = {
        name,
        launches: kernel.launches,
        time: kernel.time,
        status: 'not chosen',
        notes: [],
      };
      outcomes.push(outcome);
      if (!kernel.wanted) continue;
      try {
        keptLaunch(kernel, options);
        const device = deviceFor(kernel, devices);
        const shared = kernels.some(
          (other) => other.wanted && other.source === kernel.source && other.name !== kernel.name,
        );
        const benchmark = await translator.translate(
          name,
          kernel,
          device,
          shared ? 'kernels' : name,
          options,
        );
        made.push({ benchmark, outcome, device });
      } catch (error) {
        if (!(error instanceof LeftOut)) throw error;
        Object.assign(outcome, { status: 'left out', notes: [error.message] });
      }
    }
  } finally {
    await translator.close();
  }
  if (made.length === 0) return { kernels: outcomes };

  for (const device of new Set(made.map((each) => each.device))) {
    const own = made.filter((each) => each.device === device);
    const trials = new Trials({ writer, scratch, device: device.facts.id, signal });
    const results = await trials.settle(own.map(({ benchmark }) => benchmark));
    for (const { benchmark, outcome } of own)
      Object.assign(outcome, statusOf(benchmark, results.get(benchmark), device.facts.name, options));
  }
  writer.write(made.map(({ benchmark }) => benchmark));
  return { kernels: outcomes, suite: join(options.out, SUITE_FILE) };
}

export async function capture(command: string[], options: CaptureOptions): Promise<Capture> {
  const { out, launch, maxData, kernel: kernels = [], device } = options;
  const existed = existsSync(out);
  if (existed && writing(out, () => readdirSync(out)).length > 0)
    throw new InputError(`${out} is not empty, and is left as it is\n  hint: name another folder with --out`);
  // A missing device should not cost a run of the program.
  const devices = selectDevices(await surveyDevices(), device === undefined ? [] : [device]);
  const library = captureLibrary();
  const recording = resolve(out, '.recording');
  writing(out, () => {
    makeFolder(out);
    beginRecording(recording);
  });
  try {
    const ending = await observe(command, { library, recording, kernels, launch, maxData });
    const recorded = writing(out, () => readRecording(recording));
    const signal = options.onEnded(ending, recorded.length);
    const written = await writeSuite(recorded, devices, { scratch: recording, signal }, options).catch(
      (error) =>
        writing(out, () => {
          throw error;
        }),
    );
    return { ...written, enough: enoughData(recorded) };
  } finally {
    rmSync(recording, { recursive: true, force: true });
    if (!existed && existsSync(out) && readdirSync(out).length === 0) rmdirSync(out);
  }
}
