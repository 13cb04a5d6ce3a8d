// What has changed between the turns of `--watch`: which files, and so which benchmarks.

import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { serialize } from 'node:v8';
import type { DeviceFacts } from '../../core/stored/device.js';
import { type Backend, WORKER_BACKEND } from '../../pipeline/execute/backend.js';
import type { Space } from '../../pipeline/plan/matrix/space.js';
import { listCases, type Plan } from '../../pipeline/plan/plan.js';

/** Polling is the same on every file system, however an editor saves. */
const POLL_MS = 25;
/** A turn is polled seldom, and a short one not at all, since ending one closes its devices. */
const POLL_IN_TURN_MS = 2000;

function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return 'missing';
  }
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
  /** The names of the benchmarks that the latest turn left out. */
  untouched: string[] = [];

  /** Watches a path from now on, whether or not a file is there yet. */
  readonly look = (path: string): void => {
    if (!this.#stamps.has(path)) this.#stamps.set(path, stampOf(path));
  };

  /** Whether the latest turn's suites were sound. */
  get planned(): boolean {
    return this.#digests.size > 0;
  }

  /** Whether a file has been saved since the latest turn began. */
  get pending(): boolean {
    return [...this.#stamps].some(([path, stamp]) => stampOf(path) !== stamp);
  }

  /** Does the work of a turn. Its signal aborts if a file is saved meanwhile, so that a hanging kernel can be mended. */
  async during<T>(work: (superseded: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const timer = setInterval(() => {
      if (this.pending) controller.abort();
    }, POLL_IN_TURN_MS);
    try {
      return await work(controller.signal);
    } finally {
      clearInterval(timer);
      if (controller.signal.aborted) this.forget();
    }
  }

  /** Resolves once a file has changed and come to rest, or at an abort. */
  async wait(signal: AbortSignal): Promise<void> {
    const now = (): Map<string, string> =>
      new Map(Array.from(this.#stamps.keys(), (path) => [path, stampOf(path)]));
    const differing = (a: Map<string, string>, b: Map<string, string>): string[] =>
      [...a.keys()].filter((path) => a.get(path) !== b.get(path));
    for (let seen = now(); !signal.aborted; ) {
      await sleep(POLL_MS);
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
   * file that seems to touch none. A `gated` turn has them all too, since its verdict is on the whole suite.
   */
  async narrowing(
    plans: Plan[],
    backend: Backend = WORKER_BACKEND,
    gated = false,
  ): Promise<(plan: Plan) => Plan> {
    const devices = (await backend.discover()).devices.map(({ facts }) => facts);
    const [earlier, now] = [this.#digests, digestsOf(plans, devices)];
    this.#digests = now;
    const isTouched = (space: Space): boolean => now.get(nameOf(space)) !== earlier.get(nameOf(space));
    const touched = new Set(
      plans.flatMap(({ spaces }) => spaces.filter(isTouched).map(({ benchmark }) => benchmark.name)),
    );
    const isAll = gated || touched.size === 0 || this.#saved.some((path) => /\.ya?ml$/i.test(path));
    const names = plans.flatMap(({ spaces }) => spaces.map(({ benchmark }) => benchmark.name));
    this.untouched = isAll ? [] : names.filter((name) => !touched.has(name));
    if (isAll) return (plan) => plan;
    return (plan) => ({
      ...plan,
      spaces: plan.spaces.filter(({ benchmark }) => touched.has(benchmark.name)),
    });
  }
}

export interface Watched {
  changes?: Changes;
}
