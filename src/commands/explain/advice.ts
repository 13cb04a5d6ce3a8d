// What to try. Each rule needs a figure as its evidence, and a case near its limit gets no advice on its kernels.

import type { Advice, Explanation } from '../../core/stored/explanation.js';
import type { KernelFacts } from '../../core/stored/facts.js';
import type { MeasuredCase } from '../../core/stored/results.js';
import { counted, formatPercent, formatSize, formatTime } from '../../pipeline/report/text/units.js';
import type { Subject } from './bounds.js';
import { kernelSuggestions, type Suggestion } from './kernel-advice.js';
import { occupancyOf } from './occupancy.js';

const MOST = 3;
/** From this share of a limit on, a better kernel gains little. */
const NEAR_LIMIT = 0.85;
/** A cause that takes a smaller share of the time than this gets no advice. */
const SIGNIFICANT = 0.2;

type Evidence = Subject & Pick<Explanation, 'bound' | 'share' | 'limits'>;

function launches({
  bound,
  result,
  demand: { commands },
  limits: [first],
}: Evidence): Suggestion | undefined {
  const hasWork = Object.keys(result.work ?? {}).length > 0;
  if (bound !== 'launch' || !first || (commands === 1 && !hasWork)) return undefined;
  const several = commands > 1;
  return {
    code: 'launches',
    loss: 1,
    finding: `${several ? counted(commands, 'empty launch').replace(/s$/, 'es') : 'an empty launch'} would take ${formatTime(first.limit)}, and the run takes ${formatTime(first.reached)}`,
    remedy: several ? 'do the work in fewer, larger steps' : 'give each launch more work',
  };
}

function gaps({ bound, result: { timeline } }: Evidence): Suggestion | undefined {
  if (bound === 'launch' || !timeline?.gaps || timeline.gaps.share < SIGNIFICANT) return undefined;
  return {
    code: 'gaps',
    loss: timeline.gaps.share,
    finding: `no step is running for ${formatPercent(timeline.gaps.share)} of the time`,
    remedy: 'use fewer, larger steps, and fewer at which the host waits for a result',
  };
}

function pageable({ bound, share = 1, demand, device }: Evidence): Suggestion | undefined {
  if (bound !== 'transfer' || share >= NEAR_LIMIT || demand.pageable === 0 || device.unifiedMemory)
    return undefined;
  return {
    code: 'pageable',
    loss: 1 - share,
    finding: `${formatSize(demand.pageable)} cross the link from or to ordinary memory, at ${formatPercent(share)} of the rate of pinned memory`,
    remedy: 'use `memory: pinned`, which in a program is a mapped buffer made with CL_MEM_ALLOC_HOST_PTR',
  };
}

function sparse({ bound, share = 1, result: { workingSet = 0, work } }: Evidence): Suggestion | undefined {
  const used = (work?.bytes ?? 0) / workingSet;
  // A run that uses over two thirds of its working set wastes too little to explain so low a share.
  if (bound !== 'memory' || share > 0.5 || !(used <= 2 / 3)) return undefined;
  return {
    code: 'sparse',
    loss: 1 - used,
    finding: `the run uses ${formatSize(work?.bytes ?? 0)} of a working set of ${formatSize(workingSet)}, and memory moves whole lines`,
    remedy:
      'if it reads with a stride, lay the data out so that neighbouring work-items read neighbouring words',
  };
}

function throttled({ share = 0, result: { sensors } }: Evidence): Suggestion | undefined {
  const { throttled: reasons, clockMHz, maxClockMHz } = sensors ?? {};
  if (!reasons || !clockMHz || !maxClockMHz || share >= NEAR_LIMIT || clockMHz > 0.9 * maxClockMHz)
    return undefined;
  return {
    code: 'throttled',
    loss: 1 - clockMHz / maxClockMHz,
    finding: `the clock fell to ${formatPercent(clockMHz / maxClockMHz)} of its highest (${reasons.join(', ')})`,
    remedy: reasons.includes('heat')
      ? 'check the cooling'
      : 'move less data for each result, which saves power',
  };
}

/** The share of a run's time that a kernel takes. */
function weightOf({ name }: KernelFacts, { timeline }: MeasuredCase): number {
  return timeline?.steps.reduce((total, step) => total + (step.kernel === name ? step.share : 0), 0) ?? 1;
}

function ofKernels({ result, device, bound, share }: Evidence): Suggestion[] {
  if (bound === 'launch' || (share ?? 0) >= NEAR_LIMIT) return [];
  return (result.kernels ?? []).flatMap((kernel) => {
    const weight = weightOf(kernel, result);
    const suggestions = kernelSuggestions({
      kernel,
      occupancy: occupancyOf(kernel, device),
      result,
      device,
      bound,
      share,
    });
    return weight < SIGNIFICANT ? [] : suggestions.map((each) => ({ ...each, loss: each.loss * weight }));
  });
}

export function adviceFor(evidence: Evidence): Advice[] {
  const suggestions = [launches, gaps, pageable, sparse, throttled].flatMap((rule) => rule(evidence) ?? []);
  return [...suggestions, ...ofKernels(evidence)]
    .sort((a, b) => b.loss - a.loss)
    .slice(0, MOST)
    .map(({ code, finding, remedy }) => ({ code, finding, remedy }));
}
