// The top of a report: who leads in what, and by how much.

import { WIDEST_SAME } from '../../compare/verdict.js';
import { TRUST, trustIn } from '../../results/warnings.js';
import { keyAt } from '../charts/palette.js';
import type { Column } from '../lineup/columns.js';
import { type Contest, contestOf, leads, type Outcome } from '../lineup/contest.js';
import { codesOf, isSteadyOrNoisy, marksOf } from '../lineup/doubts.js';
import { formatAmount, isBetter, scaleOf } from '../lineup/figure.js';
import type { BenchmarkGroup } from '../lineup/groups.js';
import type { Lineup } from '../lineup/lineup.js';
import { describeSpeedup, isWithin } from '../lineup/speedup.js';
import { formatCase, formatParameters, parameterNames } from '../text/parameters.js';
import { listed } from '../text/text.js';
import { counted, formatRatio } from '../text/units.js';
import type { GroupCell, GroupView, SummaryRow } from './model.js';
import { doubtsView } from './reasons.js';
import { type Ranked, summaryRows } from './summary.js';

function describeOutcome({ kind, ratio }: Outcome): string {
  // Gains and losses that nearly cancel make no win.
  if (kind === 'mixed' && isWithin(ratio, WIDEST_SAME)) return kind;
  return kind === 'level' ? kind : describeSpeedup({ ratio, tie: false });
}

/** `1.34× to 1.47×`, in the direction of the outcome. */
function describeRange({ kind, matches }: Outcome): string | undefined {
  if (matches.length < 2 || kind === 'level') return undefined;
  const ratios = matches.map(({ ratio }) => (kind === 'slower' ? 1 / ratio : ratio));
  const [least, most] = [Math.min(...ratios), Math.max(...ratios)];
  if (kind === 'mixed') return `${formatRatio(1 / least)} slower to ${formatRatio(most)} faster`;
  const [low, high] = [formatRatio(least), formatRatio(most)];
  return low === high ? undefined : `${low} to ${high}`;
}

/** Two digits, since the figures behind it are noisy. */
function describeRough({ kind, ratio }: Outcome): string {
  if (kind === 'level' || kind === 'mixed') return 'no clear gap';
  const gap = Number(Math.max(ratio, 1 / ratio).toPrecision(2));
  return `about ${gap.toLocaleString('en-US')}× ${kind}`;
}

function basisOf({ sound, rough, doubtful }: Contest, benchmarks: number): string {
  if (sound) {
    const count = sound.matches.length;
    const part = count < benchmarks && `over ${count} of ${benchmarks}`;
    return [describeRange(sound), part].filter(Boolean).join(' ');
  }
  if (rough) return 'by noisy figures';
  const codes = new Set(doubtful.flatMap(({ cases }) => cases.flatMap(marksOf)));
  return codes.size > 0 ? `doubtful: ${[...codes].join(', ')}` : 'no figures that can be compared';
}

/**
 * A column's best validated figure, among those of the same quantity as the group's first. One that may
 * measure something else, such as a cache, gives way to any that does not.
 */
function peakOf(group: Ranked[], index: number, column: Column): GroupCell['peak'] {
  const quantity = group.find(({ standings }) => standings.some(({ best }) => best))?.benchmark.headline;
  const all = group.flatMap(({ benchmark, standings }) => {
    const best = standings[index]?.best;
    const alike = benchmark.headline.name === quantity?.name && benchmark.headline.unit === quantity.unit;
    return best && alike && trustIn(best.result) === TRUST.validated ? { ...best, benchmark } : [];
  });
  const plain = all.filter(({ result }) => isSteadyOrNoisy(result));
  if (!quantity || all.length === 0) return undefined;
  const { figure, result, benchmark, caveat } = (plain.length > 0 ? plain : all).reduce((a, b) =>
    isBetter(b.figure.value, a.figure.value, quantity) ? b : a,
  );
  const scale = scaleOf(quantity, figure.value);
  const bound = quantity.better === 'higher' ? 'up to' : 'from';
  return {
    ...doubtsView(result, figure, column),
    figure: `${formatAmount(figure.value, quantity, scale)} ${scale.unit}`.trimEnd(),
    bound: group.length > 1 || parameterNames([result]).length > 0 ? bound : '',
    source: [formatCase(result), caveat].filter(Boolean).join('; '),
    anchor: benchmark.anchor,
  };
}

/** The lowest time of a sweep is often that of its smallest problem, and a ratio then holds only there. */
function settingOf([only, other]: Ranked[], index: number): string {
  const best = other ? undefined : only?.standings[index]?.best;
  return best?.caveat ? `at ${formatParameters(best.result.parameters)}` : '';
}

/** `group` holds only benchmarks that some device has a figure for, and `rows` their rows. */
function cellsOf(group: Ranked[], rows: SummaryRow[], { columns, baseline }: Lineup): GroupCell[] {
  const heats = group.map(({ benchmark, standings }) => ({ quantity: benchmark.headline, standings }));
  // Times for different sizes must not stand side by side.
  const alike = rows.every(({ cells }) => cells.every(({ size }) => !size));
  return columns.map((column, index): GroupCell => {
    const device = keyAt(index, column.name);
    const own = rows.flatMap(({ cells }) => cells[index] ?? []);
    if (!own.some(({ figure }) => figure)) {
      const missing = own.length === 1 ? own[0]?.missing : 'no figures';
      return { device, basis: own.every((cell) => cell.missing === 'not run') ? 'not run' : missing };
    }
    const cell = {
      device,
      peak: alike ? peakOf(group, index, column) : undefined,
      leads: leads(heats, index),
    };
    if (!own.some(({ untrusted }) => untrusted === false)) {
      const codes = new Set(own.flatMap(({ reasons = [] }) => codesOf(reasons.filter(({ grave }) => grave))));
      return { ...cell, basis: `no figure to trust: ${[...codes].join(', ')}` };
    }
    if (!baseline || column === baseline) return cell;
    const contest = contestOf(heats, index, columns.indexOf(baseline));
    const { sound, rough, doubtful } = contest;
    return {
      ...cell,
      ratio: sound && describeOutcome(sound),
      kind: sound?.kind,
      estimate: rough && describeRough(rough),
      basis:
        alike || sound || doubtful.length > 0
          ? [basisOf(contest, group.length), sound || rough ? settingOf(group, index) : '']
              .filter(Boolean)
              .join(', ')
          : 'no ratio, since the sizes differ',
      omitted: sound && doubtful.length > 0 ? `${doubtful.length} doubtful left out` : undefined,
    };
  });
}

/** More lines than this for unlike benchmarks would only repeat the summary. */
export const MOST_LOOSE_LINES = 8;

export function groupView(
  { title, loose }: BenchmarkGroup,
  group: Ranked[],
  place: number,
  lineup: Lineup,
): GroupView {
  const anchor = `group-${place + 1}`;
  if (loose) {
    const rows = group.flatMap((ranked) => summaryRows([ranked]));
    const lines = rows.slice(0, MOST_LOOSE_LINES).map((row, index) => ({
      title: row.title,
      anchor: row.anchor,
      about: row.quantity,
      // The line's title already names the benchmark.
      cells: cellsOf(group.slice(index, index + 1), [row], lineup).map(({ peak, ...cell }) => ({
        ...cell,
        peak: peak && { ...peak, source: peak.source.slice(row.title.length).trim() },
      })),
    }));
    return { title, anchor, lines, rows };
  }
  const rows = summaryRows(group);
  const measured = group.filter(({ standings }) => standings.some(({ best }) => best));
  const cells = cellsOf(
    measured,
    rows.filter(({ quantity }) => quantity),
    lineup,
  );
  const about = counted(measured.length, 'benchmark');
  return { title, anchor, lines: measured.length > 0 ? [{ title, anchor, about, cells }] : [], rows };
}

/** `Against A, B is faster in device memory (1.40×); level in arithmetic.` */
export function findingsOf(groups: GroupView[], { columns, baseline }: Lineup): string[] {
  return columns.flatMap(({ name }, index) => {
    const clauses = (['faster', 'level', 'mixed', 'slower'] as const).flatMap((kind) => {
      const places = groups
        .flatMap(({ lines }) => lines)
        .flatMap(({ title, cells }) => {
          const cell = cells[index];
          if (cell?.kind !== kind) return [];
          return kind === 'faster' || kind === 'slower' ? `${title} (${cell.ratio?.split(' ')[0]})` : title;
        });
      return places.length > 0 ? `${kind} in ${listed(places)}` : [];
    });
    return clauses.length > 0 ? `Against ${baseline?.name}, ${name} is ${clauses.join('; ')}.` : [];
  });
}
