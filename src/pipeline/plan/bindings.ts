// Binds each case once. Planning, the check on a device, the run and a search all ask for the same cases.

import { LRUCache } from 'lru-cache';
import { launchesOf } from '../../core/protocol/job.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { Files } from '../suite/files.js';
import type { Benchmark } from '../suite/model.js';
import { type BindingResult, bindCase } from './bind/bind-case.js';
import type { Case } from './case.js';
import { launchObstacle } from './steps/launch.js';

/** Bound cases are kept up to this many steps, some 100 MB. One that was evicted is bound again if needed. */
const MOST_STEPS_KEPT = 200_000;
/** A case without its steps takes about as much memory as this many. */
const STEPS_OF_A_CASE = 20;

export class Bindings {
  readonly #files: Files;
  readonly #numbers = new Map<Benchmark, number>();
  readonly #kept = new LRUCache<string, BindingResult>({
    maxSize: MOST_STEPS_KEPT,
    sizeCalculation: ({ steps = 0 }) => STEPS_OF_A_CASE + steps,
  });

  constructor(files: Files) {
    this.#files = files;
  }

  /** The case, ready to run. */
  of(each: Case, device?: DeviceFacts): BindingResult {
    return this.#on(each, device, false);
  }

  /** The case's faults and settings. This is quick even where its loops are long. */
  outline(each: Case, device?: DeviceFacts): BindingResult {
    return this.#on(each, device, true);
  }

  /** A case that depends on no fact of a device has one binding for all devices. */
  #on(each: Case, device: DeviceFacts | undefined, skim: boolean): BindingResult {
    const { benchmark, values } = each;
    if (!this.#numbers.has(benchmark)) this.#numbers.set(benchmark, this.#numbers.size);
    const key = JSON.stringify([this.#numbers.get(benchmark), ...values.map(([, value]) => String(value))]);
    const general = this.#kept.get(key);
    const result =
      general && !general.open ? general : this.#bind(key + (device?.id ?? ''), each, device, skim);
    if (!result.bound || !device) return result;
    const obstacles = launchesOf(result.bound.job).map((launch) => launchObstacle(launch, device));
    return { ...result, skipped: obstacles.find(Boolean) };
  }

  #bind(key: string, each: Case, device: DeviceFacts | undefined, skim: boolean): BindingResult {
    const known = this.#kept.get(key);
    if (known) return known;
    const result = bindCase(each, this.#files, device, skim);
    // Skipping iterations can raise a false fault, such as that of too many steps, so bind them all.
    if (result.skimmed) return result.faults.count > 0 ? this.#bind(key, each, device, false) : result;
    this.#kept.set(key, result);
    return result;
  }
}
