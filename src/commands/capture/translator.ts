// Copies a recorded kernel's source into the suite's folder, and has a device's compiler describe the kernel.

import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf } from '../../core/protocol/errors.js';
import type { KernelDescription, ParameterDescription } from '../../core/protocol/messages.js';
import { DeviceWorker } from '../../pipeline/devices/device-worker.js';
import type { FoundDevice } from '../../pipeline/devices/discover.js';
import { programOfFiles } from '../../pipeline/plan/bind/program.js';
import { type BuildOptions, parseBuildOptions } from '../init/build-options.js';
import { DESCRIBING } from '../init/signatures.js';
import { declaredStructs } from '../init/structs.js';
import type { RecordedKernel } from '../preload/recording.js';
import type { SuiteFolder } from './folder.js';
import { LeftOut } from './left-out.js';
import { type NumberUse, numberUseOf } from './numbers.js';

export interface CapturedKernel {
  recorded: RecordedKernel;
  /** The source's name in the suite's folder. */
  file: string;
  options: BuildOptions;
  parameters: ParameterDescription[];
  requiredGroup?: number[];
  numbers: NumberUse;
}

const NO_SOURCE =
  'its program is not of one source: it was loaded as a binary or SPIR-V, or compiled in parts\nhint: if the program keeps a cache of built kernels, empty that or turn it off';

/** It asks the compiler once for each program. */
export class Translator {
  readonly #folder: SuiteFolder;
  readonly #chosen: RecordedKernel[];
  readonly #timeout: number;
  readonly #compilers = new Map<FoundDevice, DeviceWorker>();
  readonly #described = new Map<string, KernelDescription[] | { message: string }>();

  /** `chosen` are all the kernels that it will be given. */
  constructor(folder: SuiteFolder, chosen: RecordedKernel[], timeout: number) {
    this.#folder = folder;
    this.#chosen = chosen;
    this.#timeout = Math.max(timeout, DESCRIBING.timeout);
  }

  async translate(kernel: RecordedKernel, device: FoundDevice): Promise<CapturedKernel> {
    if (!kernel.source) throw new LeftOut(NO_SOURCE);
    const built = parseBuildOptions(kernel.options);
    const searched = readFileSync(kernel.source, 'utf8').includes('include')
      ? [...built.folders, '.'].map((each) => resolve(kernel.folder, each))
      : [];
    const shared = this.#chosen.some((other) => other.source === kernel.source && other.name !== kernel.name);
    const file = this.#folder.addSource(kernel.source, `${shared ? 'kernels' : kernel.label}.cl`, searched);
    const { program, text } = programOfFiles([join(this.#folder.path, file)], [], built.macros, built.rest);
    const key = `${device.facts.id} ${program.key}`;
    const compiler = this.#compilers.get(device) ?? new DeviceWorker(device);
    this.#compilers.set(device, compiler);
    const ask = { program, structs: declaredStructs(text), chosen: this.#chosen.map(({ name }) => name) };
    const described =
      this.#described.get(key) ??
      (await compiler
        .open()
        .then((worker) => worker.ask('describe', ask, { ...DESCRIBING, timeout: this.#timeout }))
        .catch((error) => ({ message: messageOf(error) })));
    this.#described.set(key, described);
    if (!Array.isArray(described))
      throw new LeftOut(`${file} does not build apart from the program: ${described.message}`);
    const description = described.find((each) => each.name === kernel.name);
    if (!description) throw new LeftOut(`${file} has no such kernel on ${device.facts.name}`);
    const { parameters, requiredGroup } = description;
    if (!parameters) throw new LeftOut('the driver does not describe its parameters; try another --device');
    const options = parseBuildOptions(kernel.options, text.includes('##'));
    const numbers = numberUseOf(text, kernel.name, parameters, built.macros);
    return { recorded: kernel, file, options, parameters, requiredGroup, numbers };
  }

  async close(): Promise<void> {
    for (const compiler of this.#compilers.values()) await compiler.close();
  }
}
