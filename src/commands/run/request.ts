// What a run is asked to do, on this machine or through Slurm: its plan and its folder.

import { parse, resolve } from 'node:path';
import { InputError } from '../../core/protocol/errors.js';
import type { SuiteChoice } from '../../core/stored/journal.js';
import { requireSameOptions } from '../../pipeline/execute/resume.js';
import { preparing, type RunnerOptions } from '../../pipeline/execute/runner.js';
import { makePlan, type Plan, type Selection } from '../../pipeline/plan/plan.js';
import { newFolder } from '../../pipeline/results/folder.js';
import { loadSuites } from '../../pipeline/suite/load.js';
import type { Watched } from './changes.js';
import type { StoreOptions } from './store.js';

export interface RunRequest
  extends Selection,
    StoreOptions,
    Watched,
    Pick<RunnerOptions, 'force' | 'command' | 'signal' | 'onProblem' | 'interruptibly'> {
  /** The folder. Default: a new one under results/. */
  out?: string;
  /** The folder of a run to go on with. Where suites are named and it holds no run yet, one starts there. */
  resume?: string;
  /** Called before anything is written. From then on there is work to keep. */
  onStart?: () => void;
}

/** A resumed run has the selection of its `earlier` part, and its suites too unless they are named again. */
export async function planOf(
  suites: string[],
  request: RunRequest,
  earlier?: SuiteChoice & { cwd?: string },
): Promise<Plan> {
  const { resume, out } = request;
  if (resume && out && resolve(out) !== resolve(resume))
    throw new InputError('a resumed run stays in its folder, so --out cannot name another');
  const paths = suites.length > 0 ? suites : earlier?.suites;
  if (!paths) throw new InputError('name a suite, as in `bench run bandwidth`');
  if (earlier) requireSameOptions(['set', 'filter', 'ignoreRequires', 'energy'], request, earlier);
  const { set, filter, ignoreRequires, energy } = earlier ?? request;
  // Slurm's tasks follow a relative `-I` from the folder in which the run was first submitted.
  const tree = earlier?.cwd === undefined ? undefined : { workingFolder: earlier.cwd };
  const plan = await preparing(request, () =>
    makePlan(loadSuites(paths, tree, request.changes?.look), { set, filter, ignoreRequires, energy }),
  );
  for (const warning of plan.warnings) request.onProblem?.(warning);
  return plan;
}

/** Call it once nothing else can refuse the run, since it may make a new folder. */
export function startFolder(plan: Plan, { resume, out, onStart }: RunRequest): string {
  onStart?.();
  return resume ?? out ?? newFolder(parse(plan.paths[0] ?? '').name);
}
