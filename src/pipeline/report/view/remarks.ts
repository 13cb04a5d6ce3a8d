// Sentences on how to read a benchmark's figures. Pages and the terminal have the same.

import { FACTS } from '../../../core/stored/facts.js';
import type { MeasuredCase } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { twinSets } from '../../results/twins.js';
import { type Benchmark, measuredIn } from '../lineup/benchmarks.js';
import type { Column } from '../lineup/columns.js';
import { lackOfGain } from '../lineup/gain.js';
import { sizesDiffer } from '../lineup/sizes.js';
import { formatFact } from '../text/fact.js';
import { formatParameters, listCases } from '../text/parameters.js';
import { listed } from '../text/text.js';
import { describeIdle, idleParameters, ONE_CASE, workConflicts } from '../text/twins.js';
import { counted, formatCount } from '../text/units.js';

/** A long history would otherwise list every run. */
const MOST_NAMED = 4;

/** The output of which the checks read the least, unless they read all of each. */
export function coverageRemarks(cases: MeasuredCase[]): string[] {
  const shares = cases.flatMap(({ coverage = {} }) => Object.entries(coverage));
  const [name, share] = shares.reduce((a, b) => (b[1] < a[1] ? b : a), ['', 1]);
  if (share >= 1) return [];
  const text = formatFact(share, FACTS.coverage);
  const varies = shares.some(([other, each]) => other === name && each > share);
  return [
    `${varies ? 'In some cases the' : 'The'} checks read ${text.replace('<', 'under')} of \`${name}\`.`,
  ];
}

/** A sentence for each set of parameters in which twins differ. */
function twinRemarks(cases: MeasuredCase[]): string[] {
  const all = twinSets(cases, (each) => each);
  const sets = all.filter(({ length }) => length > 1);
  return groupBy(sets, (twins) => idleParameters(twins).join()).map((alike) => {
    const [first] = alike;
    const idle = idleParameters(first);
    const others = groupBy(cases, ({ parameters }) =>
      JSON.stringify(Object.entries(parameters).filter(([name]) => !idle.includes(name))),
    );
    const everywhere = alike.length === all.length && all.length === others.length;
    const example = listed(first.slice(0, 2).map(({ parameters }) => formatParameters(parameters)));
    const [them, head] = [idle.length > 1 ? 'them' : 'it', describeIdle(first, '`')];
    return [
      everywhere
        ? `${head}: cases that differ only in ${them} ${ONE_CASE}. See whether the source defines ${them} again, or never uses ${them}.`
        : `${head} in ${formatCount(alike.flat().length)} of ${counted(cases.length, 'case')}: ${example}${alike.flat().length > 2 ? ', for example,' : ''} ${ONE_CASE}.`,
      ...(alike.some(workConflicts)
        ? ['Yet they declare different work, so some of their rates are wrong.']
        : []),
    ].join(' ');
  });
}

/** A sentence for each reason why cases have no speed-up over the benchmark's baseline. */
function gainRemarks(cases: MeasuredCase[], column: Column): string[] {
  const lacks = cases.flatMap((result) => {
    const lack = lackOfGain(result, column);
    return lack ? { result, ...lack } : [];
  });
  return groupBy(lacks, ({ why }) => why).map((alike) => {
    const [{ over, why }] = alike;
    const scope = alike.length < cases.length ? ` for ${listCases(alike.map(({ result }) => result))}` : '';
    return `No speed-up is given over ${over}${scope}: the baseline case ${why}.`;
  });
}

/** What holds in each column is said once, and the rest with the names of its columns. */
function byColumn(
  { entries }: Benchmark,
  remarksIn: (cases: MeasuredCase[], column: Column) => string[],
): string[] {
  const columns = groupBy(entries, ({ column }) => column).filter((own) => measuredIn(own).length > 0);
  const all = columns.flatMap((own) =>
    remarksIn(measuredIn(own), own[0].column).map((text) => ({ text, name: own[0].column.name })),
  );
  return groupBy(all, ({ text }) => text).map((alike) => {
    const names = alike.map(({ name }) => name);
    return alike.length === columns.length ? alike[0].text : `${listed(names, MOST_NAMED)}: ${alike[0].text}`;
  });
}

export function remarksOf(benchmark: Benchmark): string[] {
  const unequal = 'The devices ran problems of different sizes, so their times cannot be compared.';
  return [
    ...(sizesDiffer(benchmark.entries) ? [unequal] : []),
    ...coverageRemarks(measuredIn(benchmark.entries)),
    ...byColumn(benchmark, twinRemarks),
    ...byColumn(benchmark, gainRemarks),
  ];
}
