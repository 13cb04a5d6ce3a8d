import { hostname } from 'node:os';
import { formatDiagnostic } from '../../core/protocol/diagnostic.js';
import { bytesOf } from '../../core/protocol/element.js';
import type { Job } from '../../core/protocol/job.js';
import { certainSteps, usageOf } from '../../core/protocol/steps/index.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { ResolvedSizes } from '../../core/stored/measurement.js';
import type { CaseRecord, FailedCase } from '../../core/stored/results.js';
import type { BoundCase } from '../plan/bind/bind-case.js';
import { type Case, identityOf } from '../plan/case.js';
import type { Plan } from '../plan/plan.js';

const HOST = hostname();
/** Enough to tell two runs apart, without storing a loop of thousands. */
const LAUNCHES_RECORDED = 8;

/** A case that is to be measured on a device. */
export interface Task extends BoundCase {
  record: CaseRecord;
}

function sizesOf({ run, buffers }: Job): ResolvedSizes {
  const usage = usageOf(run);
  const launches = usage.launches.map(({ kernel, global, local }) => ({ kernel, global, local }));
  const named = buffers.filter(({ name }) => usage.open || usage.uses.has(name));
  const used = named.filter(({ view }) => !named.some(({ name }) => name === view?.root));
  return {
    buffers: Object.fromEntries(used.map((plan) => [plan.name, bytesOf(plan)])),
    launches: [...new Map(launches.map((launch) => [JSON.stringify(launch), launch])).values()].slice(
      0,
      LAUNCHES_RECORDED,
    ),
    steps: certainSteps(run).length,
  };
}

/** The case bound to the device, or its result where it cannot run there. */
export function taskFor(each: Case, { bindings }: Plan, device: DeviceFacts): Task | FailedCase {
  const { bound, skipped, faults } = bindings.of(each, device);
  const record = { ...identityOf(each), device: device.id, host: device.host?.name ?? HOST };
  if (skipped) return { ...record, status: 'skipped', message: skipped };
  if (!bound)
    return { ...record, status: 'error', message: faults.diagnostics.map(formatDiagnostic).join('\n') };
  return {
    ...bound,
    record: {
      ...record,
      sourceHash: bound.sourceHash,
      options: bound.options,
      sizes: sizesOf(bound.job),
      weight: bound.settings.weight,
    },
  };
}
