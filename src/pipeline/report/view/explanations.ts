import type { Explanation } from '../../../core/stored/explanation.js';
import type { SourceLine } from '../../../core/stored/profile.js';
import type { MeasuredCase } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { type Benchmark, measuredIn } from '../lineup/benchmarks.js';
import { bestOf } from '../lineup/best.js';
import type { Column } from '../lineup/columns.js';
import {
  kernelsText,
  limitRows,
  type ShareRow,
  sensorsText,
  stepRows,
  verdictOf,
} from '../text/explanation.js';
import { formatParameters } from '../text/parameters.js';
import { countersNote, countersText, placeOf, profileGaps, workText } from '../text/profile.js';
import { formatPercent } from '../text/units.js';
import type { ExplanationView } from './model.js';

function barOf({ name, share, text }: ShareRow): ExplanationView['limits'][number] {
  return { name, share: Number(share.toFixed(3)), percent: formatPercent(share), figures: text };
}

/** A smaller share of the time gets no figure beside its line. */
const VISIBLE = 0.005;

function sourceView({ explain, profiles = [] }: MeasuredCase): ExplanationView['source'] {
  if (!explain?.source) return undefined;
  const counters = profiles.flatMap((profile) => profile.counters?.lines ?? []);
  const files = groupBy(explain.source, ({ file }) => file).map((lines) => ({
    name: lines[0].file,
    lines: lines.map((each, at) => {
      const isHere = (other: SourceLine): boolean => placeOf(other) === placeOf(each);
      const findings = explain.lines
        ?.filter(isHere)
        .map(({ code, finding, remedy }) => `${code}: ${finding}; ${remedy}`);
      const counted = each.share >= 10 * VISIBLE ? counters.filter(isHere).map(countersNote) : [];
      return {
        number: each.line,
        text: each.text,
        share: each.share,
        percent: each.share >= VISIBLE ? formatPercent(each.share) : '',
        notes: [...new Set([...(findings ?? []), ...counted])].filter(Boolean),
        gap: each.line > (lines[at - 1]?.line ?? Infinity) + 1,
      };
    }),
  }));
  return { basis: counters.length > 0 ? "by the card's counters" : 'as estimated for a GPU', files };
}

function viewOf(result: MeasuredCase, explain: Explanation, device: string | false): ExplanationView {
  const [counts, ...work] = workText(result);
  return {
    title: [device, formatParameters(result.parameters)].filter(Boolean).join(', ') || undefined,
    verdict: verdictOf(explain),
    limits: limitRows(explain, result).map(barOf),
    steps: result.timeline ? stepRows(result.timeline).map(barOf) : [],
    facts: [
      ...kernelsText(result).map(({ name, facts }) => `\`${name}\`: ${facts.join('; ')}`),
      counts ? `Work, as ${counts}: ${work.join('; ')}` : '',
      ...(result.profiles ?? []).map(({ kernel, counters }) =>
        counters ? `Counters of \`${kernel}\`: ${countersText(counters).join('; ')}` : '',
      ),
      sensorsText(result),
      ...profileGaps(result),
    ].filter(Boolean),
    advice: explain.advice.map((each) => ({ ...each, place: placeOf(each) || undefined })),
    noAdvice: explain.noAdvice,
    source: sourceView(result),
  };
}

/** For each device, its best case with the others inside it, where `bench explain` measured them. */
export function explanationViews({ entries, headline }: Benchmark, columns: Column[]): ExplanationView[] {
  return columns.flatMap((column) => {
    const explained = measuredIn(entries, column).filter(({ explain }) => explain);
    const best = bestOf(explained, headline, [])?.result ?? explained[0];
    const view = (result: MeasuredCase): ExplanationView =>
      viewOf(result, result.explain as Explanation, columns.length > 1 && column.name);
    return best ? { ...view(best), others: explained.filter((each) => each !== best).map(view) } : [];
  });
}
