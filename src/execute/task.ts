import { hostname } from 'node:os';
import { type BoundCase, bindCase } from '../plan/bind/bind-case.js';
import { type Case, identityOf } from '../plan/case.js';
import type { Plan } from '../plan/plan.js';
import { formatDiagnostic } from '../protocol/diagnostic.js';
import { sizeOf } from '../protocol/element.js';
import { buffersOf, type Job } from '../protocol/job.js';
import type { DeviceFacts } from '../stored/device.js';
import type { ResolvedSizes } from '../stored/measurement.js';
import type { CaseRecord, FailedCase } from '../stored/results.js';

const HOST = hostname();
/** Enough to tell two runs apart, without storing a loop of thousands. */
const LAUNCHES_RECORDED = 8;

/** A case that is to be measured on a device. */
export interface Task extends BoundCase {
  record: CaseRecord;
}

function sizesOf({ run, buffers }: Job): ResolvedSizes {
  const launches = run.flatMap((step) =>
    step.kind === 'launch' ? [{ kernel: step.kernel, global: step.global, local: step.local }] : [],
  );
  const named = buffersOf(run);
  const used = buffers.filter(
    ({ name }) => named.has(name) || run.some((step) => step.kind === 'launch' && !step.args),
  );
  return {
    buffers: Object.fromEntries(used.map(({ name, type, length }) => [name, sizeOf(type) * length])),
    launches: [...new Map(launches.map((launch) => [JSON.stringify(launch), launch])).values()].slice(
      0,
      LAUNCHES_RECORDED,
    ),
    steps: run.length,
  };
}

/** The case bound to the device, or its result where it cannot run there. */
export function taskFor(each: Case, { files }: Plan, device: DeviceFacts, seed: number): Task | FailedCase {
  const { bound, skipped, faults } = bindCase(each, files, device, seed);
  const record = { ...identityOf(each), device: device.id, host: HOST };
  if (skipped) return { ...record, status: 'skipped', message: skipped };
  if (!bound)
    return { ...record, status: 'error', message: faults.diagnostics.map(formatDiagnostic).join('\n') };
  return {
    ...bound,
    record: { ...record, sourceHash: bound.sourceHash, options: bound.options, sizes: sizesOf(bound.job) },
  };
}
