// Which bytes steps touch: for lanes that must keep apart, and for the size of a run's working set.

import { fail } from '../diagnostic.js';
import { bytesOf } from '../element.js';
import type { BufferPlan } from '../job.js';
import { type Area, bytesIn, endOf, overlap, stretch } from './area.js';
import { allSteps, effects, type Step } from './index.js';

interface Access {
  step: Step;
  plan: BufferPlan;
  area: Area;
  writes: boolean;
}

/** Each distinct access once. Before the build, a kernel is known to write only what has `access: write`. */
function accessesOf(steps: Step[], buffers: BufferPlan[], built: boolean): Access[] {
  const found = new Map<string, Access>();
  for (const step of allSteps(steps)) {
    const own = effects(step);
    for (const role of ['inputs', 'writes'] as const) {
      for (const plan of buffers.filter(({ name }) => own[role].includes(name))) {
        const area = own.areas?.[role] ?? stretch(0, bytesOf(plan));
        const allowed = !own.launches || plan.access === 'write' || (built && plan.access !== 'read');
        const writes = role === 'writes' && allowed;
        const key = JSON.stringify([plan.name, area, writes]);
        if (!found.has(key)) found.set(key, { step, plan, area, writes });
      }
    }
  }
  return [...found.values()];
}

/** The most bytes that these steps go over. */
export function bytesTouched(steps: Step[], buffers: BufferPlan[]): number {
  const totals = new Map<BufferPlan, number>();
  for (const { plan, area } of accessesOf(steps, buffers, true))
    totals.set(plan, Math.min(bytesOf(plan), (totals.get(plan) ?? 0) + bytesIn(area)));
  return [...totals.values()].reduce((a, b) => a + b, 0);
}

function refuse(writer: Access, other: Access): never {
  const { name } = writer.plan;
  const declare = `if the kernel only reads \`${name}\`, declare it \`const\` or give it \`access: read\`; else `;
  const unsure = effects(writer.step).launches && writer.plan.access !== 'write';
  return fail(
    writer.step.at,
    `this step writes \`${name}\`, which another lane ${other.writes ? 'writes' : 'reads'} at line ${other.step.at.line}`,
    `${unsure ? declare : ''}give each lane buffers of its own, or move one of the steps out of \`together\``,
  );
}

/**
 * Refuses lanes of which one writes what another uses, since the result would depend on their timing. The
 * planner asks, and the worker asks again once the build has told which buffers a kernel only reads.
 */
export function refuseRacingLanes(lanes: Step[][], buffers: BufferPlan[], built: boolean): void {
  const all = lanes.flatMap((steps, lane) =>
    accessesOf(steps, buffers, built).map((access) => ({ ...access, lane })),
  );
  for (const plan of buffers) {
    let open: typeof all = [];
    const own = all.filter((access) => access.plan === plan);
    for (const next of own.sort((a, b) => a.area.offset - b.area.offset)) {
      open = open.filter(({ area }) => endOf(area) > next.area.offset);
      const rival = open.find(
        ({ lane, writes, area }) => lane !== next.lane && (writes || next.writes) && overlap(area, next.area),
      );
      if (rival?.writes) refuse(rival, next);
      if (rival) refuse(next, rival);
      open.push(next);
    }
  }
}
