// What must hold between the parts of a case.

import { allSteps, certainSteps, effects, type Step, usageOf } from '../../../core/protocol/steps/index.js';
import type { Faults } from '../../suite/faults.js';
import type { Benchmark } from '../../suite/model.js';
import type { Settings } from './settings.js';
import type { BufferPlans } from './views.js';

/** Each enqueued command holds memory in the driver until the sample ends. */
const MAX_COMMANDS = 1_000_000;

export function checkRun(
  benchmark: Benchmark,
  run: Step[],
  { timer, batch, cache }: Settings,
  plans: BufferPlans,
  faults: Faults,
): void {
  if (run.length === 0)
    faults.add(
      benchmark.run[0]?.at ?? benchmark.at,
      '`run` performs no step',
      'leave such a case out, with `where` or `requires`',
    );
  for (const step of allSteps(run)) {
    const { unseen, waits, inner } = effects(step);
    if (unseen && timer === 'device')
      faults.add(step.at, `${unseen} in \`run\` needs \`timer: host\``, "the device's clock does not see it");
    if (waits && batch > 1)
      faults.add(step.at, `${waits} needs \`batch: 1\``, 'it waits for the device, and a batch has one wait');
    const named = timer === 'host' && inner?.all.find(({ name }) => name);
    if (named)
      faults.add(
        named.at,
        `under \`timer: host\`, a step inside \`${step.kind}\` cannot be timed apart`,
        'name the whole, or use `timer: device`',
      );
  }
  if (batch === 1 || !benchmark.batch) return;
  const { at } = benchmark.batch;
  const { uses, open } = usageOf(run);
  const reset = [...(open ? plans.keys() : uses)].find((name) => plans.get(name)?.reset);
  if (reset)
    faults.add(
      at,
      `\`${reset}\` has \`reset\`, which needs \`batch: 1\``,
      'a buffer cannot be restored between the runs of a batch',
    );
  if (cache === 'cold')
    faults.add(at, '`cache: cold` needs `batch: 1`', 'caches cannot be evicted between the runs of a batch');
  if (batch * certainSteps(run).length > MAX_COMMANDS)
    faults.add(at, `a sample would enqueue more than ${MAX_COMMANDS} commands`, 'lower `batch`');
}
