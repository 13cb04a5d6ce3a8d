// What to tell of each benchmark of a capture.

import { getSystemErrorMap } from 'node:util';
import type { CaseResult } from '../../core/stored/results.js';
import type { RecordedFault, RecordedKernel, Recording } from '../preload/recording.js';
import type { CapturedLaunch } from './benchmark.js';
import { contentsOf } from './chosen-launches.js';
import type { CaptureOptions, Status } from './made.js';
import { isOutput, partsOf, unsteadyIn } from './suite.js';

/** A benchmark runs only once here, so the warnings about its time say nothing. */
const ABOUT_TIME = new Set([
  'noisy',
  'drift',
  'contended',
  'launch-floor',
  'timer-resolution',
  'clock',
  'compiler',
  'spill',
]);

function spellBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${Math.ceil(bytes / 1024 ** power)}${['', 'Ki', 'Mi', 'Gi'][power]}`;
}

export function describeFault(
  { fault, code }: Pick<RecordedFault, 'fault' | 'code'>,
  maxData: number,
): string {
  const causes: Record<RecordedFault['fault'], () => string> = {
    'too-large': () => `its buffers would take the capture past its limit of ${spellBytes(maxData)}B`,
    unsaved: () => `its buffers could not be saved: ${getSystemErrorMap().get(-code)?.[1] ?? code}`,
    unreadable: () => `the driver would not read its buffers back (error ${code})`,
    failed: () => `it failed in the program (error ${code})`,
    refused: () => `the driver refused it (error ${code})`,
    unfinished: () => 'the program ended during it',
  };
  return causes[fault]();
}

export function whyNotKept(
  { id, launches }: RecordedKernel,
  { kept }: Recording,
  { launch, maxData }: CaptureOptions,
): string {
  const first = kept.find(({ kernel }) => kernel === id);
  if (!first) return `--launch is ${launch}, and its last launch was number ${launches.length}`;
  return describeFault('fault' in first ? first : { fault: 'too-large', code: 0 }, maxData);
}

/** A limit on data under which no kernel would have been left out. */
export function enoughData({ kernels, kept }: Recording): string {
  const sizes = kernels.map(({ id }) => {
    const own = kept.filter(({ kernel }) => kernel === id);
    const bytes = own.map((each) =>
      'fault' in each ? 2 * each.code : contentsOf(each).reduce((total, [, size]) => total + size, 0),
    );
    return Math.max(0, ...bytes);
  });
  return spellBytes(sizes.reduce((a, b) => a + b, 1));
}

/** `cases` are what became of the `chosen` launches, which the user may have `named`. */
export function notesOn(
  cases: CapturedLaunch[],
  chosen: CapturedLaunch[],
  named: boolean,
  device: string,
): string[] {
  const notes = cases.flatMap((each) => [
    ...each.buffers.flatMap(({ note }) => note ?? []),
    ...(each.launch.device.trim() === device
      ? []
      : [`the program ran it on ${each.launch.device}, and it was tried on ${device}`]),
    ...unsteadyIn(each, 'sorted').map(
      (name) => `\`${name}\` differs from run to run, so its values are checked and their order is not`,
    ),
    ...unsteadyIn(each, 'unchecked').map(
      (name) =>
        `\`${name}\` differs from run to run, so it has no check\nhint: write one that any right result meets, such as on its sum, or give its buffer \`scratch: true\` if it holds no result`,
    ),
    ...(partsOf(each).some(isOutput)
      ? []
      : ['the launch changed no buffer, so there is nothing to check\nhint: keep another with --launch']),
  ]);
  const dropped = chosen.filter(({ launch }) => named && !cases.some((each) => each.launch === launch));
  return [
    ...notes,
    ...dropped.map(
      ({ launch }) => `launch ${launch.number} is too unlike the others, so capture it by itself`,
    ),
  ];
}

/** `results` are of one run of each case. */
export function statusOf(results: CaseResult[], notes: string[]): Status {
  const said = results.flatMap((result) => {
    if (result.status === 'ok')
      return result.warnings.filter(({ code }) => !ABOUT_TIME.has(code)).map(({ message }) => message);
    const lead =
      'it does not compute what it did in the program, so it may differ from run to run or depend on more than its arguments: ';
    return (result.status === 'invalid' ? lead : '') + result.message;
  });
  const failed = results.find(({ status }) => status !== 'ok')?.status as Status['status'] | undefined;
  const validated = results.every((result) => result.status === 'ok' && result.validated);
  return {
    status: failed ?? (validated ? 'validated' : 'unvalidated'),
    notes: [...new Set([...notes, ...said])],
  };
}
