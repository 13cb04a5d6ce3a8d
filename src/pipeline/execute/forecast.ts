// How long a run has left. A case's first round also builds and validates, so its time is estimated separately.

import type { RoundProgress } from './scheduler.js';

class Mean {
  #sum = 0;
  #count = 0;

  add(value: number): void {
    this.#sum += value;
    this.#count++;
  }

  get value(): number {
    return this.#count > 0 ? this.#sum / this.#count : 0;
  }
}

/** Times are in nanoseconds. */
export class Forecast {
  #fresh: number;
  #repeats: number;
  #last: number | undefined;
  readonly #sampling = new Mean();
  readonly #firstOverhead = new Mean();
  readonly #repeatOverhead = new Mean();
  readonly #repeatsEach = new Mean();

  /** `fresh` cases have had no round yet, and the others have `repeats` rounds to come. */
  constructor(fresh: number, repeats: number) {
    this.#fresh = fresh;
    this.#repeats = repeats;
  }

  /** Takes a round that ended at `now`. Gives nothing for the first, whose time went into starting the device. */
  after(
    { round, rounds, result, sampled }: Omit<RoundProgress, 'device' | 'case'>,
    now: number,
  ): number | undefined {
    const toCome = result ? 0 : rounds - round;
    if (round === 1) {
      this.#fresh--;
      this.#repeats += toCome;
      this.#repeatsEach.add(toCome);
    } else this.#repeats -= rounds - round + 1 - toCome;
    if (sampled !== undefined) this.#sampling.add(sampled);
    const last = this.#last;
    this.#last = now;
    if (last === undefined) return undefined;
    (round === 1 ? this.#firstOverhead : this.#repeatOverhead).add(now - last - (sampled ?? 0));
    const repeats = Math.max(0, this.#repeats) + this.#fresh * this.#repeatsEach.value;
    return (
      this.#fresh * (this.#sampling.value + this.#firstOverhead.value) +
      repeats * (this.#sampling.value + this.#repeatOverhead.value)
    );
  }
}
