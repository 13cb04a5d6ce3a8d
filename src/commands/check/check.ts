// `bench check`: each benchmark's smallest case, in a simulator that watches every access.

import type { CaseIdentity } from '../../core/stored/identity.js';
import { findOclgrind } from '../../pipeline/devices/oclgrind.js';
import type { Space } from '../../pipeline/plan/matrix/space.js';
import { type Plan, requirePermission } from '../../pipeline/plan/plan.js';
import type { Benchmark } from '../../pipeline/suite/model.js';
import { examine } from './examine.js';
import { formatFault } from './faults.js';
import { Simulator } from './simulator.js';
import { type SizedCase, smallestFirst } from './smallest.js';

/**
 * The simulator takes at least 20 µs for each work-item, and its race detection 100 bytes for each byte of a
 * buffer. These limits come to about half a minute and two gigabytes.
 */
const LIMITS = { items: 2 ** 20, bytes: 2 ** 24 };
/** A case may turn out to be skipped only after its build. Then the next is tried, up to this many. */
const MOST_ATTEMPTS = 5;

export interface Checked {
  case: CaseIdentity;
  /** `unchecked`: it is too large, its sizes do not work out, it uses what the simulator lacks, or a race could not be confirmed. */
  status: 'passed' | 'failed' | 'skipped' | 'unchecked';
  /** Each is formatted for a terminal. */
  messages: string[];
}

export interface CheckOptions {
  /** Nanoseconds; replaces the suites' own. */
  timeout?: number;
  allowPrograms?: boolean;
  signal?: AbortSignal;
}

function tooLarge(why: string, { axes, lets }: Benchmark): Omit<Checked, 'case'> {
  const names = [...axes.flatMap((axis) => axis.names), ...lets].map(({ name }) => name);
  const hint =
    names.length > 0
      ? `shrink it with --set, which can change ${names.join(', ')}`
      : 'make its size a parameter, and shrink that with --set';
  return { status: 'unchecked', messages: [`too large to simulate: ${why}\n  hint: ${hint}`] };
}

async function checkCase(
  { task, items, bytes }: SizedCase,
  benchmark: Benchmark,
  simulator: Simulator,
  timeout = task.settings.timeout,
): Promise<Omit<Checked, 'case'>> {
  if (items > LIMITS.items)
    return tooLarge(`it has ${items} work-items, and the limit is ${LIMITS.items}`, benchmark);
  if (bytes > LIMITS.bytes)
    return tooLarge(`it has ${bytes} bytes of buffers, and the limit is ${LIMITS.bytes}`, benchmark);
  const { outcome, faults, fatal, doubt, warnings } = await examine(task, simulator, timeout);
  const messages = faults.map((fault) => formatFault(fault, benchmark.at));
  if (messages.length > 0) return { status: 'failed', messages };
  // If the simulator gave up, wrong results are not the kernel's fault.
  if (fatal) return { status: 'unchecked', messages: [`Oclgrind cannot run this kernel: ${fatal}`] };
  if (outcome.status === 'ok' && doubt) return { status: 'unchecked', messages: [doubt] };
  if (outcome.status === 'ok') return { status: 'passed', messages: (await warnings?.()) ?? [] };
  if (outcome.status === 'timeout')
    return tooLarge(`${outcome.message.split('\n')[0]}, unless the kernel never ends`, benchmark);
  if (outcome.status === 'crashed')
    return { status: 'unchecked', messages: [`Oclgrind crashed: ${outcome.message}`] };
  return { status: outcome.status === 'skipped' ? 'skipped' : 'failed', messages: [outcome.message] };
}

async function checkBenchmark(
  space: Space,
  plan: Plan,
  simulator: Simulator,
  timeout?: number,
): Promise<Checked | undefined> {
  const usual = smallestFirst(space, plan, simulator.facts);
  const { runnable, refused } =
    usual.runnable.length > 0 ? usual : smallestFirst(space, plan, simulator.roomyFacts);
  let checked: Checked | undefined = refused && {
    case: refused,
    status: refused.status === 'skipped' ? 'skipped' : 'unchecked',
    messages: [refused.message],
  };
  for (const sized of runnable.slice(0, MOST_ATTEMPTS)) {
    checked = { case: sized.task.record, ...(await checkCase(sized, space.benchmark, simulator, timeout)) };
    if (checked.status !== 'skipped') break;
  }
  return checked;
}

/** Yields a verdict for each benchmark that has a case. Throws a `NoDeviceError` without Oclgrind. */
export async function* check(
  plan: Plan,
  { timeout, allowPrograms, signal }: CheckOptions,
): AsyncGenerator<Checked> {
  requirePermission(plan, allowPrograms);
  const simulator = new Simulator(await findOclgrind()).serve(signal);
  try {
    for (const space of plan.spaces) {
      if (signal?.aborted) return;
      const checked = await checkBenchmark(space, plan, simulator, timeout);
      if (checked && !signal?.aborted) yield checked;
    }
  } finally {
    await simulator.close();
  }
}
