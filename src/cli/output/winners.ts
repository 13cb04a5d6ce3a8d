// What `bench tune` prints at the end.

import type { SearchOutcome } from '../../commands/tune/outcome.js';
import { describeCase, describeParameters } from '../../core/stored/identity.js';
import type { MeasuredCase, Results } from '../../core/stored/results.js';
import {
  caseMargin,
  figureOf,
  formatMargin,
  formatValue,
  type Quantity,
  quantityOf,
  TIME,
} from '../../pipeline/report/lineup/figure.js';
import { describeBounds } from '../../pipeline/report/text/bounds.js';
import { describeDevice } from '../../pipeline/report/text/device.js';
import { describeSearchGain } from '../../pipeline/report/text/search-gain.js';
import { describeIdle, isOneCase, ONE_CASE } from '../../pipeline/report/text/twins.js';
import type { Group } from '../../pipeline/results/group-by.js';
import { failureAtOtherSize } from '../../pipeline/results/settings.js';
import { totalTime } from '../../pipeline/results/workload.js';

function standInLines({ standIn, search }: SearchOutcome): string[] {
  if (!standIn) return [];
  const setting = Object.entries(standIn.parameters ?? {}).filter(
    ([name]) => !Object.hasOwn(search.fixed, name),
  );
  const outcome = standIn.parameters
    ? `get ${describeParameters(Object.fromEntries(setting))}, which holds at every size`
    : 'get none of these cases, since none was found that holds at every size';
  return [`  It does not hold at ${describeParameters(standIn.failsAt)}, so untried sizes ${outcome}.`];
}

function faultLines({ decision: { faulty } }: SearchOutcome): string[] {
  const [first] = faulty;
  if (!first) return [];
  const who = describeParameters(first.parameters) || 'The case';
  const others = faulty.length > 1 ? ` and ${faulty.length - 1} more` : '';
  return [`  ${who}${others} led, but has a fault:`, `    ${first.message.split('\n')[0]}`];
}

function describeFigure(results: Group<MeasuredCase>, quantity: Quantity): string {
  const [first] = results;
  const figure = results.length > 1 ? totalTime(results) : figureOf(first, quantity);
  if (!figure) return '';
  const margin = results.length > 1 ? formatMargin(figure) : caseMargin(first, figure);
  return `${formatValue(figure.value, quantity)} ${margin}`.trim();
}

function outcomeLines(outcome: SearchOutcome, complete: boolean): string[] {
  const { search, device, winners } = outcome;
  const { refusal, faulty } = outcome.decision;
  const { objective, trials, space, fixed, workload } = search;
  const quantity = objective === 'time' ? TIME : quantityOf(objective, search);
  const outside = trials.filter((trial) => trial.outside).length;
  const head = `${describeCase({ ...search, parameters: fixed })} on ${describeDevice(device)}: ${trials.length} of ${space} ${workload ? 'settings' : 'cases'} tried${outside > 0 ? `, ${outside} outside ${describeBounds(search)}` : ''}`;
  const [best] = winners;
  const why = `${workload ? 'no setting gave a figure in all the weighted cases' : 'no case gave a figure'}${outside > 0 ? ' within the bounds' : ''}`;
  if (refusal) return [head, `  No winner: ${refusal.message}.`, `  hint: ${refusal.remedy}`];
  if (!best && complete && faulty.length > 0)
    return [head, ...faultLines(outcome), '  No winner: every case that led has a fault.'];
  if (!best) return [head, complete ? `  No winner: ${why}.` : '  No winner yet.'];
  const [top, ...ties] = winners.map(({ results, flags }) => ({
    shown: describeFigure(results, quantity),
    flags,
  }));
  const twins = [best.results[0], ...best.twins];
  const results = outcome.searcher.trials.map((trial) => trial.results[0]);
  const failure = failureAtOtherSize(results)(best.results[0]);
  const unvalidated = best.results.find(({ validated }) => !validated);
  if (isOneCase(search, results))
    return [
      head,
      `  No winner: all ${trials.length} ${ONE_CASE}, at ${top?.shown}.`,
      `  hint: ${describeIdle(results, '`')}; look for a second \`#define\` in the source, or a misspelt name`,
      ...standInLines(outcome),
    ];
  return [
    head,
    ...faultLines(outcome),
    ...ties.map(({ shown, flags }) => `  Ties with the winner, at ${shown}: ${flags}`),
    ...(twins.length > 1
      ? [`  The winner is one of ${twins.length} that ${ONE_CASE}: ${describeIdle(twins, '`')} there.`]
      : []),
    ...new Set(
      best.results.flatMap(({ warnings }) => warnings.map(({ message }) => `  warning: ${message}`)),
    ),
    ...(unvalidated
      ? [
          `  warning: the winner is unvalidated, since ${unvalidated.checks?.length ? 'no validated case could win' : 'the benchmark has no checks'}`,
        ]
      : []),
    `  Winner${ties.length > 0 ? ` of a tie of ${winners.length}` : ''}, by ${workload ? `the total time of ${workload.length} weighted cases` : objective}: ${top?.shown}`,
    ...[best.flags, ...best.defines].filter(Boolean).map((line) => `    ${line}`),
    ...(search.gain ? [`  ${describeSearchGain(search.gain)}`] : []),
    ...(failure
      ? [
          `  The same build and work-group size is invalid at ${describeParameters(failure.parameters)}, so exports leave it out.`,
          '  hint: tune each size apart with --per',
        ]
      : []),
    ...standInLines(outcome),
  ];
}

export function describeWinners(outcomes: SearchOutcome[], { run }: Results): string {
  return outcomes
    .flatMap((outcome) => ['', ...outcomeLines(outcome, run?.complete !== false)])
    .map((line) => `${line.replace(/\p{Cc}/gu, ' ')}\n`)
    .join('');
}
