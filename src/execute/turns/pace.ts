// How many samples a turn takes. Short turns share their luck best, but starting one has a cost, which is
// large where buffers must be filled again. So a turn samples for about as long as it takes to start.

/** Nanoseconds of samples that are worth a turn, however quickly it starts. */
const SHORTEST_TURN = 1e6;
const MOST_SAMPLES = 32;
/** Beyond this many nanoseconds, a cold start is lost in a sample. */
const LONGEST_WARMED = 1e6;

export class Pace {
  /** For each turn of the next lap. */
  count = 1;
  #overhead = Infinity;

  /** Whether the turns of cases with these times of a sample begin with an untimed run. */
  static warms(sampleTimes: number[]): boolean {
    return Math.min(...sampleTimes) < LONGEST_WARMED;
  }

  /** Takes note of a lap of `count` samples a turn. Its whole time counts, since a sample may need a reset or an eviction. */
  note(elapsed: number, count: number, sampleTimes: number[]): void {
    const sampled = count * sampleTimes.reduce((a, b) => a + b);
    this.#overhead = Math.min(this.#overhead, Math.max(0, elapsed - sampled));
    const wanted = this.#overhead + Math.max(this.#overhead, SHORTEST_TURN * sampleTimes.length);
    const fitting = Math.round((count * wanted) / Math.max(elapsed, sampled));
    this.count = Math.max(1, Math.min(fitting, MOST_SAMPLES));
  }
}
