// How many samples a slice takes. Short slices best meet the same background load, but starting one has a cost, which is
// large where buffers must be filled again. So a slice samples for about as long as it takes to start.

/** Nanoseconds of samples that are worth a slice, however quickly it starts. */
const SHORTEST_SLICE = 1e6;
const MOST_SAMPLES = 32;
/** Beyond this many nanoseconds, a cold start is lost in a sample. */
const LONGEST_WARMED = 1e6;

export class Pace {
  /** For each slice of the next cycle. */
  count = 1;
  #overhead = Infinity;

  /** Whether the slices of cases with these times of a sample begin with an untimed run. */
  static warms(sampleTimes: number[]): boolean {
    return Math.min(...sampleTimes) < LONGEST_WARMED;
  }

  /** Takes note of a cycle of `count` samples a slice. Its whole time counts, since a sample may need a reset or an eviction. */
  note(elapsed: number, count: number, sampleTimes: number[]): void {
    const sampled = count * sampleTimes.reduce((a, b) => a + b);
    this.#overhead = Math.min(this.#overhead, Math.max(0, elapsed - sampled));
    const wanted = this.#overhead + Math.max(this.#overhead, SHORTEST_SLICE * sampleTimes.length);
    const fitting = Math.round((count * wanted) / Math.max(elapsed, sampled));
    this.count = Math.max(1, Math.min(fitting, MOST_SAMPLES));
  }
}
