// The words for a case's counted work, simulation and counters, which the terminal and the page share.

import { listNames } from '../../../core/protocol/wording.js';
import type { Advice, LineFinding } from '../../../core/stored/explanation.js';
import type { Counters, LineCounters } from '../../../core/stored/profile.js';
import type { MeasuredCase } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { counted, formatPercent, formatSize, formatTime } from './units.js';

/** A smaller standard error is not worth a word. */
const NOTABLE_ERROR = 0.05;
const MOST_STALLS = 3;

function listed(parts: [string, number | undefined][], format: (amount: number) => string): string {
  return parts.flatMap(([name, amount]) => (amount ? `${format(amount)} ${name}` : [])).join(', ');
}

const COMPACT = new Intl.NumberFormat('en', {
  notation: 'compact',
  compactDisplay: 'long',
  maximumSignificantDigits: 3,
});

/** A heading, and then a line for each kind of count. Nothing where no work was counted. */
export function workText({ explain, profiles = [] }: MeasuredCase): string[] {
  if (!explain?.work) return [];
  const { operations, moved, touched, error } = explain.work;
  const groups = profiles.reduce((total, { simulation }) => total + (simulation?.groups ?? 0), 0);
  const spread =
    error < NOTABLE_ERROR ? '' : `, which differ so much that it may be off by ${formatPercent(2 * error)}`;
  const lines = {
    operations: listed(Object.entries(operations), COMPACT.format),
    moves: listed(Object.entries(moved), formatSize),
    touches: listed(Object.entries(touched), formatSize),
  };
  return [
    `an estimate from ${counted(groups, 'simulated work-group')}${spread}`,
    ...Object.entries(lines).flatMap(([name, text]) => (text ? `${name}: ${text}` : [])),
  ];
}

/** Of a line's counters, what differs from the best. */
export function countersNote({ stall, sectors, leastSectors, passes, leastPasses }: LineCounters): string {
  const excess = (count = 0, least = 0, unit: string): string | false =>
    count > 1.1 * least && least > 0 && `${(count / least).toFixed(1)} times the ${unit}`;
  return [
    stall && `waits for ${stall}`,
    excess(sectors, leastSectors, 'sectors'),
    excess(passes, leastPasses, 'passes over the banks'),
  ]
    .filter(Boolean)
    .join(', ');
}

export function countersText({ time, occupancy, hitRates, traffic, stalls, report }: Counters): string[] {
  const waits = Object.entries(stalls)
    .slice(0, MOST_STALLS)
    .map(([reason, share]) => `${reason} ${formatPercent(share)}`);
  return [
    `${formatTime(time)} in a replay, at an occupancy of ${formatPercent(occupancy)}`,
    `memory: ${formatSize(traffic.read)} read, ${formatSize(traffic.written)} written; hits: ${formatPercent(hitRates.l1)} in L1, ${formatPercent(hitRates.l2)} in L2`,
    ...(waits.length > 0 ? [`warps wait for: ${waits.join(', ')}`] : []),
    `report: ${report}`,
  ];
}

/** What the profiles lack, and why. */
export function profileGaps({ profiles = [] }: MeasuredCase): string[] {
  const gaps = profiles.flatMap(({ kernel, simulation, notSimulated, noCounters }) =>
    [
      notSimulated && `No simulation of @: ${notSimulated}`,
      simulation &&
        !simulation.work &&
        'The work of @ was not counted: one work-group is too long to simulate to its end',
      noCounters && `No counters for @: ${noCounters}`,
    ].flatMap((text) => (text ? { kernel, text } : [])),
  );
  return groupBy(gaps, ({ text }) => text).map(
    (same) =>
      `${same[0].text.replace('@', () => listNames([...new Set(same.map(({ kernel }) => kernel))]))}.`,
  );
}

export function placeOf({ file, line }: Pick<Advice, 'file' | 'line'>): string {
  return line ? `${file}:${line}` : '';
}

/** The findings that the advice does not name already. */
export function otherFindings({ explain }: MeasuredCase): LineFinding[] {
  const advised = new Set(explain?.advice.map((each) => `${each.code} ${placeOf(each)}`));
  return explain?.lines?.filter((each) => !advised.has(`${each.code} ${placeOf(each)}`)) ?? [];
}
