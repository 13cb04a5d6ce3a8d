// `bench explain`: from a run's results to what bounds each case, and what to try.

import type { DeviceFacts } from '../../core/stored/device.js';
import type { Explanation } from '../../core/stored/explanation.js';
import { caseKey } from '../../core/stored/identity.js';
import type { CaseResult, Results } from '../../core/stored/results.js';
import { taskFor } from '../../pipeline/execute/task.js';
import { identityOf } from '../../pipeline/plan/case.js';
import { listCases, type Plan } from '../../pipeline/plan/plan.js';
import { adviceFor } from './advice.js';
import { boundOf, type Subject, unjudgedOf } from './bounds.js';
import { countedWork, workWarnings } from './counted-work.js';
import { demandOf } from './demand.js';
import { limitsOf, type ProbeOptions } from './limits.js';
import { annotatedSource, lineFindings, Sources } from './lines/findings.js';
import { occupancyOf } from './occupancy.js';

export function explanationOf(subject: Subject, sources: Sources = new Sources()): Explanation {
  const { result, device } = subject;
  const bound = boundOf(subject);
  const occupancy = result.kernels?.flatMap((kernel) => occupancyOf(kernel, device) ?? []);
  const [lines, source] = [lineFindings(result, sources), annotatedSource(result, sources)];
  return {
    ...bound,
    unjudged: unjudgedOf(subject),
    work: countedWork(result),
    occupancy: occupancy?.length ? occupancy : undefined,
    ...adviceFor({ ...subject, ...bound, lines, source }),
    lines: result.profiles?.some(({ simulation }) => simulation) ? lines : undefined,
    source: source.length > 0 ? source : undefined,
  };
}

/** `results` are those of `plan`. It measures the limits that their cases need, unless sound ones are kept. */
export async function explain(results: Results, plan: Plan, options: ProbeOptions): Promise<Results> {
  const planned = new Map(listCases(plan).map((each) => [caseKey(identityOf(each)), each]));
  const explained = new Map<CaseResult, CaseResult>();
  const sources = new Sources();
  const devices: Results['devices'] = [];
  for (const found of results.devices) {
    const subjects = results.cases.flatMap((result) => {
      const each = planned.get(caseKey(result));
      if (!each || result.status !== 'ok' || result.device !== found.id) return [];
      const task = taskFor(each, plan, found as DeviceFacts);
      return 'status' in task
        ? []
        : { result, demand: demandOf(task.job, result), expected: task.settings.expect };
    });
    const device = { ...found, limits: await limitsOf(found, subjects, options) };
    devices.push(device);
    for (const { result, demand, expected } of options.signal?.aborted ? [] : subjects) {
      // Only kernels are counted, so a run with other steps may well declare more.
      const held = !expected.includes('work') && demand.onlyKernels;
      const warnings = [...result.warnings, ...(held ? workWarnings(result) : [])];
      explained.set(result, {
        ...result,
        warnings,
        explain: explanationOf({ result, demand, device }, sources),
      });
    }
  }
  const run = results.run && { ...results.run, complete: results.run.complete && !options.signal?.aborted };
  return { ...results, run, devices, cases: results.cases.map((result) => explained.get(result) ?? result) };
}
