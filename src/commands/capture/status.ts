// What to tell of each kernel of a capture.

import { getSystemErrorMap } from 'node:util';
import type { CaseResult } from '../../core/stored/results.js';
import type { CapturedBenchmark } from './benchmark.js';
import { LeftOut, type RecordedFault, type RecordedKernel, type RecordedLaunch } from './record.js';
import { isOutput, unsteadyIn } from './suite.js';

export interface KernelStatus {
  status:
    | Exclude<CaseResult['status'], 'ok'>
    | 'validated'
    | 'unvalidated'
    | 'not tried'
    | 'left out'
    | 'not chosen';
  notes: string[];
}

interface Limits {
  launch: number;
  maxData: number;
}

/** A benchmark runs only once here, so the warnings about its time say nothing. */
const ABOUT_TIME = new Set(['noisy', 'drift', 'launch-floor', 'timer-resolution', 'clock']);

function spellBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${Math.ceil(bytes / 1024 ** power)}${['', 'Ki', 'Mi', 'Gi'][power]}`;
}

function explain({ fault, code }: RecordedFault, { maxData }: Limits): string {
  const causes: Record<RecordedFault['fault'], () => string> = {
    'too-large': () =>
      `its buffers of ${spellBytes(code)}B, before and after the launch, would take the capture past its limit of ${spellBytes(maxData)}B`,
    unsaved: () => `its buffers could not be saved: ${getSystemErrorMap().get(-code)?.[1] ?? code}`,
    unreadable: () => `the driver would not read its buffers back (error ${code})`,
    failed: () => `its launch failed in the program (error ${code})`,
    blocked: () => 'its launch waited for a user event, so its buffers could not be read ahead of it',
    unfinished: () => 'the program ended during its launch',
  };
  return causes[fault]();
}

/** A limit on data under which no kernel would have been left out, if any was. */
export function enoughData(kernels: RecordedKernel[]): string | undefined {
  const launches = kernels.flatMap(({ launch }) => launch ?? []);
  const refused = launches.flatMap((each) =>
    'fault' in each && each.fault === 'too-large' ? 2 * each.code : [],
  );
  const kept = new Map(
    launches
      .flatMap((each) => ('memories' in each ? each.memories : []))
      .flatMap(({ before, after, size }) => [[before, size] as const, [after, size] as const]),
  );
  return refused.length > 0 ? spellBytes([...refused, ...kept.values()].reduce((a, b) => a + b)) : undefined;
}

/** Throws a `LeftOut` where the library kept none. */
export function keptLaunch({ source, launch, launches }: RecordedKernel, limits: Limits): RecordedLaunch {
  if (!source)
    throw new LeftOut(
      'its program is not of one source: it was loaded as a binary or SPIR-V, or compiled in parts',
    );
  if (!launch) throw new LeftOut(`--launch is ${limits.launch}, and its last launch was number ${launches}`);
  if ('fault' in launch) throw new LeftOut(explain(launch, limits));
  return launch;
}

/** `result` is of one run of the benchmark, on the device of that name. */
export function statusOf(
  benchmark: CapturedBenchmark,
  result: CaseResult | undefined,
  device: string,
  limits: Limits,
): KernelStatus {
  const { buffers, launch } = benchmark;
  const notes = buffers.flatMap(({ note }) => note ?? []);
  const sameDevice = device === launch.device.trim();
  if (launch.number !== limits.launch)
    notes.push(`launch ${launch.number} is kept, since launch ${limits.launch} could not be`);
  if (!sameDevice) notes.push(`the program ran it on ${launch.device}, and it was tried on ${device}`);
  for (const name of unsteadyIn(benchmark, 'sorted'))
    notes.push(`\`${name}\` differs from run to run, so its values are checked and their order is not`);
  for (const name of unsteadyIn(benchmark, 'unchecked'))
    notes.push(
      `\`${name}\` differs from run to run, so it has no check\nhint: write one that any right result meets, such as on its sum, or give its buffer \`scratch: true\` if it holds no result`,
    );
  if (!buffers.some(({ parts }) => parts.some(isOutput)))
    notes.push(
      'the launch changed no buffer, so there is nothing to check\nhint: keep another with --launch',
    );
  if (!result) return { status: 'not tried', notes };
  if (result.status !== 'ok') {
    const lead =
      result.status === 'invalid'
        ? 'it does not compute what it did in the program, so it may differ from run to run or depend on more than its arguments: '
        : '';
    return { status: result.status, notes: [...notes, lead + result.message] };
  }
  if (sameDevice && result.checks?.some(({ maxError }) => maxError > 0))
    notes.push('its output differs from run to run, within the tolerance');
  notes.push(...result.warnings.filter(({ code }) => !ABOUT_TIME.has(code)).map(({ message }) => message));
  return { status: result.validated ? 'validated' : 'unvalidated', notes };
}
