// What has changed between the turns of `--watch`: which files, and so which benchmarks.

import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { serialize } from 'node:v8';
import type { DeviceFacts } from '../../core/stored/device.js';
import { type Backend, WORKER_BACKEND } from '../../pipeline/execute/backend.js';
import type { Space } from '../../pipeline/plan/matrix/space.js';
import { listCases, type Plan } from '../../pipeline/plan/plan.js';

/** Asking is the same on every file system, however an editor saves, and nothing is timed meanwhile. */
const ASK_MS = 25;

function stampOf(path: string): string {
  const { ino, size, mtimeMs } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return `${ino} ${size} ${mtimeMs}`;
}

function nameOf({ benchmark }: Space): string {
  return `${benchmark.suite}/${benchmark.name}`;
}

/** A job holds its sources and the hashes of its data files. */
function digestsOf(plans: Plan[], devices: DeviceFacts[]): Map<string, string> {
  const digests = new Map<string, string>();
  for (const plan of plans)
    for (const space of plan.spaces) {
      const hash = createHash('sha256').update(digests.get(nameOf(space)) ?? '');
      for (const each of listCases({ ...plan, spaces: [space] }))
        for (const device of devices) hash.update(serialize(plan.bindings.of(each, device).bound?.job));
      digests.set(nameOf(space), hash.digest('hex'));
    }
  return digests;
}

export class Changes {
  /** Of each file as the latest turn began, or as it was first read. */
  #stamps = new Map<string, string>();
  #saved: string[] = [];
  /** Empty unless the latest turn came as far as to measure. */
  #digests = new Map<string, string>();

  constructor(suites: string[]) {
    for (const path of suites) this.#stamps.set(path, stampOf(path));
  }

  /** Resolves once a file has changed and come to rest, or at an abort. */
  async wait(signal: AbortSignal): Promise<void> {
    const now = (): Map<string, string> =>
      new Map(Array.from(this.#stamps.keys(), (path) => [path, stampOf(path)]));
    const differing = (a: Map<string, string>, b: Map<string, string>): string[] =>
      [...a.keys()].filter((path) => a.get(path) !== b.get(path));
    for (let seen = now(); !signal.aborted; ) {
      await sleep(ASK_MS);
      const earlier = seen;
      seen = now();
      this.#saved = differing(seen, this.#stamps);
      if (this.#saved.length === 0 || differing(seen, earlier).length > 0) continue;
      this.#stamps = seen;
      return;
    }
  }

  /** The next turn does everything, as after one that failed. */
  forget(): void {
    this.#digests.clear();
  }

  /**
   * Gives what narrows a plan to the benchmarks that the saved files touch. A suite touches them all, and so does a
   * file that seems to touch none.
   */
  async narrowing(plans: Plan[], backend: Backend = WORKER_BACKEND): Promise<(plan: Plan) => Plan> {
    for (const path of plans.flatMap(({ files }) => [...files.hashes.keys()]))
      if (!this.#stamps.has(path)) this.#stamps.set(path, stampOf(path));
    const devices = (await backend.discover()).devices.map(({ facts }) => facts);
    const [earlier, now] = [this.#digests, digestsOf(plans, devices)];
    this.#digests = now;
    const isTouched = (space: Space): boolean => now.get(nameOf(space)) !== earlier.get(nameOf(space));
    const touched = new Set(
      plans.flatMap(({ spaces }) => spaces.filter(isTouched).map(({ benchmark }) => benchmark.name)),
    );
    if (touched.size === 0 || this.#saved.some((path) => /\.ya?ml$/i.test(path))) return (plan) => plan;
    return (plan) => ({
      ...plan,
      spaces: plan.spaces.filter(({ benchmark }) => touched.has(benchmark.name)),
    });
  }
}

export interface Watched {
  changes?: Changes;
}
