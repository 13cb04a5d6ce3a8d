// The top of a report: who leads in what, and by how much.

import { TRUST, trustIn } from '../../results/warnings.js';
import { keyAt } from '../charts/palette.js';
import type { Benchmark } from '../lineup/benchmarks.js';
import type { Best } from '../lineup/best.js';
import type { Column } from '../lineup/columns.js';
import { contestOf, leads } from '../lineup/contest.js';
import { codesOf, isSteadyOrNoisy } from '../lineup/doubts.js';
import { formatAmount, isBetter, scaleOf } from '../lineup/figure.js';
import type { BenchmarkGroup } from '../lineup/groups.js';
import type { Lineup } from '../lineup/lineup.js';
import { formatCase, formatParameters, parameterNames } from '../text/parameters.js';
import { listed } from '../text/text.js';
import { counted } from '../text/units.js';
import type { GroupCell, GroupView, SummaryRow } from './model.js';
import { basisOf, CLAIMS, claimOf, describeOutcome, describeRough, pairsBehind } from './outcomes.js';
import { doubtsView } from './reasons.js';
import { type Ranked, summaryRows } from './summary.js';

type Peak = Best & { benchmark: Benchmark };

/**
 * A column's best validated figure, among those of the same quantity as the group's first. One that may
 * measure something else, such as a cache, gives way to any that does not.
 */
function peakOf(group: Ranked[], index: number): Peak | undefined {
  const quantity = group.find(({ standings }) => standings.some(({ best }) => best))?.benchmark.headline;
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
  group: Ranked[],
  column: Column,
): GroupCell['peak'] {
  const quantity = benchmark.headline;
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
  const peaks = columns.map((_, index) => (alike ? peakOf(group, index) : undefined));
  return columns.map((column, index): GroupCell => {
    const device = keyAt(index, column.name);
    const own = rows.flatMap(({ cells }) => cells[index] ?? []);
    if (!own.some(({ figure }) => figure)) {
      const missing = own.length === 1 ? own[0]?.missing : 'no figures';
      return { device, basis: own.every((cell) => cell.missing === 'not run') ? 'not run' : missing };
    }
    const peak = peaks[index];
    const cell = {
      device,
      peak: peak && peakView(peak, group, column),
      // Another device's best figure may be from a benchmark that this one did not run.
      leads: leads(heats, index) && !isBeaten(peak, peaks),
    };
    if (!own.some(({ untrusted }) => untrusted === false)) {
      const codes = new Set(own.flatMap(({ reasons = [] }) => codesOf(reasons.filter(({ grave }) => grave))));
      return { ...cell, basis: `no figure to trust: ${[...codes].join(', ')}` };
    }
    if (!baseline || column === baseline) return cell;
    const contest = contestOf(heats, index, columns.indexOf(baseline));
    const { sound, rough, doubtful } = contest;
    const setting = sound || rough ? settingOf(group, index) : '';
    const claim = sound && claimOf(sound);
    const omitted = sound ? sound.matches.length + doubtful.length - pairsBehind(sound) : 0;
    return {
      ...cell,
      ratio: sound && describeOutcome(sound),
      kind: sound?.kind,
      claim: claim && { ...claim, amount: [claim.amount, setting].filter(Boolean).join(' ') },
      estimate: rough && describeRough(rough),
      basis:
        alike || sound || doubtful.length > 0
          ? [basisOf(contest, group.length), setting].filter(Boolean).join(', ')
          : 'no ratio, since the sizes differ',
      omitted: omitted > 0 ? `${omitted} doubtful left out` : undefined,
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
    const clauses = CLAIMS.flatMap((words) => {
      const places = groups
        .flatMap(({ lines }) => lines)
        .flatMap(({ title, cells }) => {
          const claim = cells[index]?.claim;
          if (claim?.words !== words) return [];
          return claim.amount ? `${title} (${claim.amount})` : title;
        });
      return places.length > 0 ? `${words} in ${listed(places)}` : [];
    });
    return clauses.length > 0 ? `Against ${baseline?.name}, ${name} is ${clauses.join('; ')}.` : [];
  });
}
