// Each limit allows a run a shortest time. The longest of those is what bounds it.

import type { Explanation, LimitShare } from '../../core/stored/explanation.js';
import type { Device, MeasuredCase } from '../../core/stored/results.js';
import { levelFor } from '../../pipeline/report/lineup/limits.js';
import { BEYOND } from '../../pipeline/report/text/explanation.js';
import { TRUST, trustIn } from '../../pipeline/results/warnings.js';
import type { Demand } from './demand.js';

export interface Subject {
  result: MeasuredCase;
  device: Device;
  demand: Demand;
}

/**
 * Launches and transfers need no declared work to be counted. So that they are not blamed for a kernel whose
 * work is unknown or slow, they bound a run only where they take this share of its time.
 */
const EVIDENT = 1 / 3;

function timeOf({ time, statistic }: MeasuredCase): number {
  return time[statistic];
}

function byRate(
  bound: LimitShare['bound'],
  amount: number,
  limit: number,
  unit: string,
  result: MeasuredCase,
): LimitShare {
  const reached = amount / (timeOf(result) / 1e9);
  return { bound, share: reached / limit, reached, limit, unit };
}

function memory({ result, device, demand }: Subject): LimitShare | undefined {
  const { work, workingSet, cache } = result;
  const levels = device.limits?.memory ?? [];
  const warm = workingSet && cache !== 'cold';
  const level = warm ? levelFor(levels, workingSet) : levels.at(-1);
  if (!work?.bytes || !level || !demand.usesMemory) return undefined;
  return {
    ...byRate('memory', work.bytes, level.rate, 'B/s', result),
    level: level === levels.at(-1) ? 'main' : 'cache',
  };
}

function arithmetic({ result, device, demand }: Subject): LimitShare | undefined {
  const { work: { flops, ops } = {}, arithmetic: type = '' } = result;
  const [amount, limit] = [flops ?? ops, device.limits?.arithmetic?.[type]];
  if (!amount || !limit || !demand.usesMemory) return undefined;
  return { ...byRate('arithmetic', amount, limit, flops ? 'FLOP/s' : 'OP/s', result), level: type };
}

function transfer({ result, device, demand: { upload, download, lanes } }: Subject): LimitShare | undefined {
  const link = device.limits?.transfer;
  if (!link || upload + download === 0) return undefined;
  const [up, down] = [upload / link.upload, download / link.download];
  const seconds = lanes ? Math.max(up, down) : up + down;
  return byRate('transfer', upload + download, (upload + download) / seconds, 'B/s', result);
}

/** The time per run of all but a sample's first command. Only that one costs the whole launch floor. */
function laterLaunches({ result: { batch }, device, demand: { commands } }: Subject): number {
  return ((commands * batch - 1) * (device.limits?.launch ?? 0)) / batch;
}

function launch(subject: Subject): LimitShare | undefined {
  const { result, device, demand } = subject;
  const floor = device.launchFloor?.[result.timer];
  if (!floor || demand.commands === 0) return undefined;
  const limit = floor / result.batch + laterLaunches(subject);
  // The floor is a median, which a run may well beat.
  return {
    bound: 'launch',
    share: Math.min(1, limit / timeOf(result)),
    reached: timeOf(result),
    limit,
    unit: 'ns',
  };
}

/** The names of the limits that `boundOf` will look for. */
export function limitsNeeded({
  result: { work, arithmetic: type, batch },
  demand,
}: Omit<Subject, 'device'>): string[] {
  return [
    ...(work?.bytes && demand.usesMemory ? ['memory'] : []),
    ...(type && demand.usesMemory ? [type] : []),
    ...(demand.upload + demand.download > 0 ? ['transfer'] : []),
    ...(demand.commands * batch > 1 ? ['launch'] : []),
  ];
}

/** The names of the limits that a validated case clearly beats, and that may therefore have been measured too low. */
export function limitsBeaten(subject: Subject): string[] {
  const { result } = subject;
  if (trustIn(result) !== TRUST.validated || timeOf(result) <= 0) return [];
  const shares = {
    memory: memory(subject)?.share,
    [result.arithmetic ?? '']: arithmetic(subject)?.share,
    transfer: transfer(subject)?.share,
    launch: laterLaunches(subject) / timeOf(result),
  };
  return Object.entries(shares).flatMap(([name, share = 0]) => (share >= BEYOND ? name : []));
}

/** A run that mostly transfers is bound by the link, even where ordinary memory keeps it far below that limit. */
function mostlyTransfers({ result: { timeline }, demand }: Subject): boolean {
  const share = timeline?.steps.reduce((total, step) => total + (step.transfer ? step.share : 0), 0) ?? 0;
  return !demand.usesMemory || share > 1 / 2;
}

export function boundOf(subject: Subject): Pick<Explanation, 'bound' | 'share' | 'limits'> {
  const { result, device } = subject;
  if (timeOf(result) <= 0) return { bound: 'unknown', limits: [] };
  const all = [memory, arithmetic, transfer, launch]
    .flatMap((limit) => limit(subject) ?? [])
    .sort((a, b) => b.share - a.share);
  const declared = ['bytes', 'flops', 'ops'].some((name) => result.work?.[name]);
  // A CPU's events leave out most of a launch's cost, so a run shorter than a round trip is bound by its launch too.
  const brief = timeOf(result) <= (device.launchFloor?.host ?? 0) / result.batch;
  const evident = all.find(({ bound, share }) => share >= EVIDENT || (bound === 'launch' ? brief : declared));
  const link = mostlyTransfers(subject) ? all.find(({ bound }) => bound === 'transfer') : undefined;
  const first = evident?.bound === 'launch' ? evident : (link ?? evident);
  if (!first) return { bound: 'unknown', limits: all };
  return { bound: first.bound, share: first.share, limits: [first, ...all.filter((each) => each !== first)] };
}
