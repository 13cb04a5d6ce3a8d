// The top of a report: who leads in what, and by how much.

import { TRUST, trustIn } from '../../results/warnings.js';
import { keyAt } from '../charts/palette.js';
import type { Benchmark } from '../lineup/benchmarks.js';
import type { Best } from '../lineup/best.js';
import type { Column } from '../lineup/columns.js';
import { codesOf, doubtsOf, isSteadyOrNoisy } from '../lineup/doubts.js';
import { formatAmount, isBetter, scaleOf } from '../lineup/figure.js';
import { benchmarkTitle } from '../lineup/group.js';
import { type GroupRatio, groupRatio, leads } from '../lineup/group-ratio.js';
import type { BenchmarkGroup } from '../lineup/groups.js';
import type { Lineup } from '../lineup/lineup.js';
import { hasFigures, type Ranking } from '../lineup/standings.js';
import { formatCase, formatParameters, parameterNames } from '../text/parameters.js';
import { listed } from '../text/text.js';
import { counted } from '../text/units.js';
import type { GroupCell, GroupLine } from './model.js';
import { amountOf, basisOf, countBehind, describeOutcome, describeRough, isUneven } from './outcomes.js';
import { doubtsView, isGrave } from './reasons.js';
import { describeHeadline, describeMissing } from './summary.js';

/** A line at the top: a group, or one of the benchmarks that fit none. */
export interface Line extends Omit<GroupLine, 'cells'> {
  rankings: Ranking[];
  /** Whether its title is that of its only benchmark. */
  loose: boolean;
  /** To the baseline, for each other column. */
  ratios: (GroupRatio | undefined)[];
}

/** More lines than this for unlike benchmarks would only repeat the summary. */
export const MOST_LOOSE_LINES = 8;

export function topLines(
  { title, loose }: BenchmarkGroup,
  anchor: string,
  all: Ranking[],
  { columns, baseline }: Lineup,
): Line[] {
  const over = (rankings: Ranking[]): Pick<Line, 'rankings' | 'loose' | 'ratios'> => ({
    rankings,
    loose,
    ratios: columns.map((column, index) =>
      baseline && column !== baseline ? groupRatio(rankings, index, columns.indexOf(baseline)) : undefined,
    ),
  });
  if (loose)
    return all.slice(0, MOST_LOOSE_LINES).map((each) => ({
      title: benchmarkTitle(each.benchmark),
      anchor: each.benchmark.anchor,
      about: describeHeadline(each),
      ...over([each]),
    }));
  const measured = all.filter(hasFigures);
  return measured.length > 0
    ? [{ title, anchor, about: counted(measured.length, 'benchmark'), ...over(measured) }]
    : [];
}

type Peak = Best & { benchmark: Benchmark };

/**
 * A column's best validated figure, among those of the same quantity as the group's first. One whose warning
 * says that it may measure something else, such as a cache, is taken only if there is no other.
 */
function peakOf(group: Ranking[], index: number): Peak | undefined {
  const quantity = group.find(hasFigures)?.benchmark.headline;
  const all = group.flatMap(({ benchmark, standings }) => {
    const best = standings[index]?.best;
    const alike = benchmark.headline.name === quantity?.name && benchmark.headline.unit === quantity.unit;
    return best && alike && trustIn(best.result) === TRUST.validated ? { ...best, benchmark } : [];
  });
  const plain = all.filter(({ result }) => isSteadyOrNoisy(result));
  if (!quantity || all.length === 0) return undefined;
  return (plain.length > 0 ? plain : all).reduce((a, b) =>
    isBetter(b.figure.value, a.figure.value, quantity) ? b : a,
  );
}

function isBeaten(own: Peak | undefined, peaks: (Peak | undefined)[]): boolean {
  return peaks.some(
    (other) => own && other && isBetter(other.figure.value, own.figure.value, own.benchmark.headline),
  );
}

function peakView(
  { figure, result, benchmark, caveat }: Peak,
  { rankings, loose }: Line,
  column: Column,
): GroupCell['peak'] {
  const quantity = benchmark.headline;
  const scale = scaleOf(quantity, figure.value);
  const bound = quantity.better === 'higher' ? 'up to' : 'from';
  return {
    ...doubtsView(result, figure, column),
    figure: `${formatAmount(figure.value, quantity, scale)} ${scale.unit}`.trimEnd(),
    bound: rankings.length > 1 || parameterNames([result]).length > 0 ? bound : '',
    source: [loose ? formatParameters(result.parameters) : formatCase(result), caveat]
      .filter(Boolean)
      .join('; '),
    anchor: benchmark.anchor,
  };
}

/** The lowest time of a sweep is often that of its smallest problem, and a ratio then holds only there. */
function settingOf([only, other]: Ranking[], index: number): string {
  const best = other ? undefined : only?.standings[index]?.best;
  return best?.caveat ? `at ${formatParameters(best.result.parameters)}` : '';
}

function ratioCell(
  ratio: GroupRatio,
  { rankings }: Line,
  index: number,
  equalSizes: boolean,
): Partial<GroupCell> {
  const { sound, rough, doubtful } = ratio;
  const omitted = sound ? sound.speedups.length + doubtful.length - countBehind(sound) : 0;
  const basis = [basisOf(ratio, rankings.length), (sound || rough) && settingOf(rankings, index)];
  return {
    ratio: sound && describeOutcome(sound),
    kind: sound && (isUneven(sound) ? 'mixed' : sound.direction),
    estimate: rough && describeRough(rough),
    basis:
      equalSizes || sound || doubtful.length > 0
        ? basis.filter(Boolean).join(', ')
        : 'no ratio, since the sizes differ',
    omitted: omitted > 0 ? `${omitted} doubtful left out` : undefined,
  };
}

export function lineView(line: Line, columns: Column[]): GroupLine {
  const { title, anchor, about, rankings, ratios } = line;
  // Times for different sizes must not stand side by side.
  const equalSizes = rankings.every(({ standings }) =>
    standings.every(({ unequalSize }) => unequalSize === undefined),
  );
  const peaks = columns.map((_, index) => (equalSizes ? peakOf(rankings, index) : undefined));
  const cells = columns.map((column, index): GroupCell => {
    const device = keyAt(index, column.name);
    const own = rankings.flatMap(({ standings }) => standings[index] ?? []);
    const bests = own.flatMap(({ best }) => best?.result ?? []);
    if (bests.length === 0) {
      const cases = own.flatMap((each) => each.cases);
      return { device, basis: own.length > 1 && cases.length > 0 ? 'no figures' : describeMissing(cases) };
    }
    const [peak, ratio] = [peaks[index], ratios[index]];
    const cell = {
      device,
      peak: peak && peakView(peak, line, column),
      // Another device's best figure may be from a benchmark that this one did not run.
      leads: leads(rankings, index) && !isBeaten(peak, peaks),
    };
    if (bests.some((result) => trustIn(result) === TRUST.validated))
      return { ...cell, ...(ratio && ratioCell(ratio, line, index, equalSizes)) };
    return {
      ...cell,
      basis: `no figure to trust: ${codesOf(bests.flatMap(doubtsOf).filter(isGrave)).join(', ')}`,
    };
  });
  return { title, anchor, about, cells };
}

/** In the order of a finding's clauses. */
const CLAIMS = ['faster', 'partly faster', 'level', 'mixed', 'partly slower', 'slower'];

/** `Against A, B is faster in device memory (1.40×); level in arithmetic.` */
export function findingsOf(lines: Line[], { columns, baseline }: Lineup): string[] {
  return columns.flatMap(({ name }, index) => {
    const clauses = CLAIMS.flatMap((claim) => {
      const places = lines.flatMap(({ title, rankings, ratios }) => {
        const outcome = ratios[index]?.sound;
        if (!outcome || claim !== (outcome.partly ? 'partly ' : '') + outcome.direction) return [];
        const amount = [amountOf(outcome), settingOf(rankings, index)].filter(Boolean).join(' ');
        return amount ? `${title} (${amount})` : title;
      });
      return places.length > 0 ? `${claim} in ${listed(places)}` : [];
    });
    return clauses.length > 0 ? `Against ${baseline?.name}, ${name} is ${clauses.join('; ')}.` : [];
  });
}
