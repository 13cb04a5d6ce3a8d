// Each limit allows a run a shortest time. The longest of those is what bounds it.

import type { Explanation, LimitShare } from '../../core/stored/explanation.js';
import type { Device, MeasuredCase } from '../../core/stored/results.js';
import { levelFor } from '../../pipeline/report/lineup/limits.js';
import { BEYOND } from '../../pipeline/report/text/explanation.js';
import { TRUST, trustIn } from '../../pipeline/results/warnings.js';
import { countedWork, estimatedWork, mainArithmetic } from './counted-work.js';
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

/** An amount of work as the suite declares it, or else as it was counted. */
interface Work {
  amount: number;
  counted?: boolean;
}

function bytesOf({ result, demand }: Omit<Subject, 'device'>): Work | undefined {
  if (!demand.usesMemory) return undefined;
  if (result.work?.bytes) return { amount: result.work.bytes };
  const { read = 0, written = 0 } = estimatedWork(result)?.touched ?? {};
  return read + written > 0 ? { amount: read + written, counted: true } : undefined;
}

function operationsOf({ result, demand }: Omit<Subject, 'device'>): (Work & { type: string }) | undefined {
  if (!demand.usesMemory) return undefined;
  const { work: { flops, ops } = {}, arithmetic: type } = result;
  const amount = flops ?? ops;
  if (amount) return type ? { amount, type } : undefined;
  const work = estimatedWork(result);
  const main = work && mainArithmetic(work);
  return main && { ...main, counted: true };
}

function memory(subject: Subject): LimitShare | undefined {
  const { result, device } = subject;
  const [work, levels] = [bytesOf(subject), device.limits?.memory ?? []];
  const { workingSet, cache } = result;
  const level = workingSet && cache !== 'cold' ? levelFor(levels, workingSet) : levels.at(-1);
  if (!work || !level) return undefined;
  return {
    ...byRate('memory', work.amount, level.rate, 'B/s', result),
    level: level === levels.at(-1) ? 'main' : 'cache',
    counted: work.counted,
  };
}

function arithmetic(subject: Subject): LimitShare | undefined {
  const { result, device } = subject;
  const work = operationsOf(subject);
  const limit = work && device.limits?.arithmetic?.[work.type];
  if (!limit) return undefined;
  const { amount, type, counted } = work;
  const unit = (counted ? type !== 'int32' : result.work?.flops) ? 'FLOP/s' : 'OP/s';
  return { ...byRate('arithmetic', amount, limit, unit, result), level: type, counted };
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
export function limitsNeeded(subject: Omit<Subject, 'device'>): string[] {
  const {
    result: { batch },
    demand,
  } = subject;
  const operations = operationsOf(subject);
  return [
    ...(bytesOf(subject) ? ['memory'] : []),
    ...(operations ? [operations.type] : []),
    ...(demand.upload + demand.download > 0 ? ['transfer'] : []),
    ...(demand.commands * batch > 1 ? ['launch'] : []),
  ];
}

/** The names of the limits that a validated case clearly beats, and that may therefore have been measured too low. */
export function limitsBeaten(subject: Subject): string[] {
  const { result } = subject;
  if (trustIn(result) !== TRUST.validated || timeOf(result) <= 0) return [];
  const declared = (limit?: LimitShare): number | undefined => (limit?.counted ? undefined : limit?.share);
  const shares = {
    memory: declared(memory(subject)),
    [result.arithmetic ?? '']: declared(arithmetic(subject)),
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
  const known =
    ['bytes', 'flops', 'ops'].some((name) => result.work?.[name]) || all.some(({ counted }) => counted);
  // A CPU's events leave out most of a launch's cost, so a run shorter than a round trip is bound by its launch too.
  const brief = device.type === 'cpu' && timeOf(result) <= (device.launchFloor?.host ?? 0) / result.batch;
  const evident = all.find(({ bound, share }) => share >= EVIDENT || (bound === 'launch' ? brief : known));
  const link = mostlyTransfers(subject) ? all.find(({ bound }) => bound === 'transfer') : undefined;
  const first = evident?.bound === 'launch' ? evident : (link ?? evident);
  if (!first) return { bound: 'unknown', limits: all };
  return { bound: first.bound, share: first.share, limits: [first, ...all.filter((each) => each !== first)] };
}

/** The limits that a run of kernels might be at, for all that is known. */
export function unjudgedOf(subject: Subject): Explanation['unjudged'] {
  const { result } = subject;
  if (!result.kernels) return undefined;
  const kinds = [
    { bound: 'memory', work: bytesOf(subject), share: memory(subject) },
    { bound: 'arithmetic', work: operationsOf(subject), share: arithmetic(subject) },
  ] as const;
  const uncounted = countedWork(result)
    ? 'its work-groups differ too much for an estimate'
    : 'none could be counted';
  const unjudged = kinds
    .filter(({ work, share }) => !share && (work || !estimatedWork(result)))
    .map(({ bound, work }) => ({
      bound,
      why: work ? "the device's limit is unknown" : `the benchmark declares no such work, and ${uncounted}`,
    }));
  return unjudged.length > 0 ? unjudged : undefined;
}
