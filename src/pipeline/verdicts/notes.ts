import type { CaseResult, Device, MeasuredCase, Results, Warning } from '../../core/stored/results.js';
import { arePaired } from '../results/rounds.js';
import type { Comparison } from './comparison.js';
import { declaredWorkDiffers, problemsDiffer, sizeDifferences } from './conditions.js';

/** These warn of a machine that varies, which cancels out between interleaved cases. */
const CANCELLED_BY_PAIRING = ['noisy', 'drift'];

function warningsOf(base: MeasuredCase, next: MeasuredCase): Warning[] {
  const all = [...base.warnings, ...next.warnings];
  return arePaired(base, next) ? all.filter(({ code }) => !CANCELLED_BY_PAIRING.includes(code)) : all;
}

function changed<T>(before: T | undefined, after: T | undefined): boolean {
  return before !== undefined && after !== undefined && before !== after;
}

/** Where the work differs, the times cannot be compared, so a note gives the ratio of the rates. */
function rateNote(base: MeasuredCase, next: MeasuredCase): string[] {
  if (!declaredWorkDiffers(base, next) && !problemsDiffer(base, next)) return [];
  const [name, metric] = Object.entries(next.metrics).find(([, { better }]) => better === 'higher') ?? [];
  const before = name === undefined ? undefined : base.metrics[name];
  if (!metric || before?.unit !== metric.unit || before.value <= 0) return [];
  return [`its rate in ${metric.unit} is ${(metric.value / before.value).toPrecision(3)}× the base's`];
}

/** Clocks move in steps of about 1%, which are not worth a note. */
const CLOCK_CHANGE = 0.02;

/** Two models of card differ in their clocks as a matter of course. */
function clockNotes(base: MeasuredCase, next: MeasuredCase): string[] {
  if (base.device !== next.device) return [];
  const clocks = [
    ['clock', 'clockMHz'],
    ['memory clock', 'memoryClockMHz'],
  ] as const;
  return clocks.flatMap(([title, name]) => {
    const [before, after] = [base.sensors?.[name], next.sensors?.[name]];
    const differs = before && after && Math.abs(after / before - 1) >= CLOCK_CHANGE;
    return differs ? `the ${title} differs (${Math.round(before)} → ${Math.round(after)} MHz)` : [];
  });
}

export function caseNotes(base: MeasuredCase, next: MeasuredCase): string[] {
  return [
    ...(changed(base.sourceHash, next.sourceHash) ? ['kernel source changed'] : []),
    ...(changed(base.options, next.options) ? ['build options changed'] : []),
    ...(next.heldToBase && !next.heldToBase.failure ? ["held to the base's data and checks"] : []),
    ...(declaredWorkDiffers(base, next) ? ['declared work changed'] : []),
    ...(problemsDiffer(base, next) ? [] : sizeDifferences(base, next)),
    ...rateNote(base, next),
    ...clockNotes(base, next),
    ...(base.validated && next.validated ? [] : ['unvalidated']),
    ...new Set(warningsOf(base, next).map(({ code }) => code)),
  ];
}

/** A CPU device has a compute unit for each core that its process was given. */
function deviceNotes(base: Device, next: Device): string[] {
  const facts = [
    ['driver', 'driver'],
    ['number of compute units', 'computeUnits'],
  ] as const;
  return facts
    .filter(([, name]) => base.id === next.id && changed(base[name], next[name]))
    .map(([title, name]) => `The ${title} of ${next.name} changed (${base[name]} → ${next[name]}).`);
}

export function runNotes(base: Results, next: Results, pairs: Comparison['devices']): string[] {
  const [before, after] = [base.run?.host.name, next.run?.host.name];
  return [
    ...(base.run?.complete === false ? ['The base run is incomplete.'] : []),
    ...(next.run?.complete === false ? ['The new run is incomplete.'] : []),
    ...(changed(before, after) ? [`The runs are from different hosts (${before} → ${after}).`] : []),
    ...pairs.flatMap((pair) => deviceNotes(pair.base, pair.new)),
  ];
}

export function exampleWarnings(matches: [CaseResult, CaseResult][]): Warning[] {
  const all = matches.flatMap(([base, next]) =>
    base.status === 'ok' && next.status === 'ok' ? warningsOf(base, next) : [],
  );
  return [...new Map(all.map((each) => [each.code, each])).values()];
}
