// What `bench tune` prints at the end.

import { caseMargin, figureOf, formatValue, quantityOf, TIME } from '../../report/lineup/figure.js';
import { describeBounds } from '../../report/text/bounds.js';
import { describeCase } from '../../stored/identity.js';
import type { Results } from '../../stored/results.js';
import type { SearchOutcome } from '../../tune/tune.js';

function outcomeLines({ search, device, winners }: SearchOutcome, complete: boolean): string[] {
  const { objective, trials, space, fixed } = search;
  const quantity = objective === 'time' ? TIME : quantityOf(objective, search);
  const outside = trials.filter((trial) => trial.outside).length;
  const head = `${describeCase({ ...search, parameters: fixed })} on ${device.name}: ${trials.length} of ${space} cases tried${outside > 0 ? `, ${outside} outside ${describeBounds(search)}` : ''}`;
  const [best] = winners;
  const why = `no case gave a figure${outside > 0 ? ' within the bounds' : ''}`;
  if (!best) return [head, complete ? `  No winner: ${why}.` : '  No winner yet.'];
  const [top, ...ties] = winners.map(({ result, flags }) => {
    const figure = figureOf(result, quantity);
    const shown = figure ? `${formatValue(figure.value, quantity)} ${caseMargin(result, figure)}`.trim() : '';
    return { shown, flags };
  });
  return [
    head,
    ...ties.map(({ shown, flags }) => `  Ties with the winner, at ${shown}: ${flags}`),
    ...best.result.warnings.map(({ message }) => `  warning: ${message}`),
    ...(best.result.validated
      ? []
      : [
          `  warning: the winner is unvalidated, since ${best.result.checks?.length ? 'no validated case could win' : 'the benchmark has no checks'}`,
        ]),
    `  Winner${ties.length > 0 ? ` of a tie of ${winners.length}` : ''}, by ${objective}: ${top?.shown}`,
    ...[best.flags, ...best.defines].filter(Boolean).map((line) => `    ${line}`),
  ];
}

export function describeWinners(outcomes: SearchOutcome[], { run }: Results): string {
  return outcomes
    .flatMap((outcome) => ['', ...outcomeLines(outcome, run?.complete !== false)])
    .map((line) => `${line.replace(/\p{Cc}/gu, ' ')}\n`)
    .join('');
}
