import { fail } from '../../../core/protocol/diagnostic.js';
import { refuseRacingLanes } from '../../../core/protocol/steps/accesses.js';
import { allSteps, effects } from '../../../core/protocol/steps/index.js';
import type { Together } from '../../../core/protocol/steps/together.js';
import type { TogetherSpec } from '../../suite/steps/together.js';
import { allKnown } from '../bind/binder.js';
import type { StepContext } from './context.js';

export function bind(spec: TogetherSpec, context: StepContext): Together[] | undefined {
  const { base, plans } = context;
  const inside = { ...context, base: { at: base.at } };
  const lanes = allKnown(spec.lanes.map((lane) => context.bindSteps(lane, inside)))?.filter(
    ({ length }) => length > 0,
  );
  if (!lanes) return undefined;
  for (const step of allSteps(...lanes)) {
    const { unseen, waits, inner } = effects(step);
    const onHost = unseen ?? waits;
    if (onHost)
      fail(
        step.at,
        `${onHost} cannot stand in a lane, since it holds up the host and so the other lanes`,
        'a lane takes launches, and copies and fills that the device performs',
      );
    if (inner) fail(step.at, 'a lane cannot have lanes of its own', 'list them all in one `together`');
  }
  refuseRacingLanes(
    lanes,
    [...plans.values()].flatMap((plan) => plan ?? []),
    false,
  );
  return lanes.length > 0 ? [{ ...base, kind: 'together', lanes }] : [];
}
