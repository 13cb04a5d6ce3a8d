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
import { formatPercent } from '../text/units.js';
import type { ExplanationView } from './model.js';

function barOf({ name, share, text }: ShareRow): ExplanationView['limits'][number] {
  return { name, share: Number(share.toFixed(3)), percent: formatPercent(share), figures: text };
}

/** Of the best case on each device, where `bench explain` measured it. The table of cases has the others' shares. */
export function explanationViews({ entries, headline }: Benchmark, columns: Column[]): ExplanationView[] {
  return columns.flatMap((column) => {
    const explained = measuredIn(entries, column).filter(({ explain }) => explain);
    const result = bestOf(explained, headline, [])?.result;
    if (!result?.explain) return [];
    const names = [columns.length > 1 && column.name, formatParameters(result.parameters)];
    return {
      title: names.filter(Boolean).join(', ') || undefined,
      verdict: verdictOf(result.explain),
      limits: limitRows(result.explain, result).map(barOf),
      steps: result.timeline ? stepRows(result.timeline).map(barOf) : [],
      facts: [
        ...kernelsText(result).map(({ name, facts }) => `\`${name}\`: ${facts.join('; ')}`),
        sensorsText(result),
      ].filter(Boolean),
      advice: result.explain.advice,
    };
  });
}
