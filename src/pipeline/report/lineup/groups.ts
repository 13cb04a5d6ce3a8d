import { groupBy } from '../../results/group-by.js';
import { type Benchmark, measuredIn } from './benchmarks.js';
import { deriveGroup, USUAL_GROUPS } from './derive-group.js';

/** Benchmarks that measure the same thing, so that one ratio can stand for them. */
export interface BenchmarkGroup {
  title: string;
  /** Set for the benchmarks that fit no group. They have nothing in common, and get no common ratio. */
  loose: boolean;
  benchmarks: Benchmark[];
}

const OTHERS = 'other benchmarks';
const NO_FIGURES = 'without figures';

/** The usual groups come first, then those that suites name, and these two last. */
function placeOf({ title }: BenchmarkGroup): number {
  const usual = (USUAL_GROUPS as readonly string[]).indexOf(title.toLowerCase());
  return usual >= 0 ? usual : USUAL_GROUPS.length + 1 + [OTHERS, NO_FIGURES].indexOf(title);
}

export function groupsOf(benchmarks: Benchmark[]): BenchmarkGroup[] {
  const members = benchmarks.map((benchmark) => {
    const cases = measuredIn(benchmark.entries);
    const derived = (): string =>
      cases.length > 0 ? (deriveGroup(cases, benchmark.headline) ?? OTHERS) : NO_FIGURES;
    return { benchmark, title: benchmark.group ?? derived() };
  });
  return groupBy(members, ({ title }) => title.toLowerCase())
    .map((alike) => ({
      title: alike[0].title,
      loose: alike[0].title === OTHERS,
      benchmarks: alike.map(({ benchmark }) => benchmark),
    }))
    .sort((a, b) => placeOf(a) - placeOf(b));
}
