// What to try. Each rule needs a figure as its evidence, and a case near its limit gets no advice on its kernels.

import type { Explanation } from '../../core/stored/explanation.js';
import { counted, formatPercent, formatSize, formatTime } from '../../pipeline/report/text/units.js';
import { groupBy } from '../../pipeline/results/group-by.js';
import type { Subject } from './bounds.js';
import { kernelSuggestions, type Suggestion } from './kernel-advice.js';
import { weightOf } from './lines/findings.js';
import { occupancyOf } from './occupancy.js';

const MOST = 3;
/** From this share of a limit on, a better kernel gains little. */
const NEAR_LIMIT = 0.85;
/** A cause that takes a smaller share of the time than this gets no advice. */
const SIGNIFICANT = 0.2;

type Evidence = Subject &
  Pick<Explanation, 'bound' | 'share' | 'limits'> &
  Required<Pick<Explanation, 'lines' | 'source'>>;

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

function sparse({ bound, share = 1, result }: Evidence): Suggestion | undefined {
  const { workingSet = 0, work, profiles } = result;
  // A simulation sees the stride itself.
  if (profiles?.every(({ simulation }) => simulation)) return undefined;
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

function ofKernels({ result, device, bound, share, source }: Evidence): Suggestion[] {
  return (result.kernels ?? []).flatMap((kernel) => {
    const weight = weightOf(kernel.name, result);
    const simulation = result.profiles?.find((each) => each.kernel === kernel.name)?.simulation;
    const occupancy = occupancyOf(kernel, device);
    const suggestions = kernelSuggestions({ kernel, occupancy, simulation, result, device, bound, share });
    return (weight < SIGNIFICANT ? [] : suggestions).map((each) => ({
      ...each,
      loss: each.loss * weight,
      excerpt: source.find(({ file, line }) => file === each.file && line === each.line)?.text.trim(),
    }));
  });
}

/** Lines with one cause add up, and the costliest stands for them. */
function ofLines({ lines, device }: Evidence): Suggestion[] {
  const felt = lines.filter(({ onCpu }) => onCpu || device.type !== 'cpu');
  return groupBy(felt, ({ code, kernel }) => `${code} ${kernel}`)
    .map((alike) => ({
      ...alike[0],
      loss: Math.min(
        0.99,
        alike.reduce((total, { cost }) => total + cost, 0),
      ),
    }))
    .filter(({ loss }) => loss >= SIGNIFICANT);
}

function whyNone({ result, bound, share = 0, lines, device }: Evidence): string {
  if (bound === 'launch') return 'the run takes little more than an empty launch';
  if (share >= NEAR_LIMIT)
    return 'the run is near a limit of the device, so only less work would make it faster';
  if (!result.kernels) return 'the run has no kernel, and its steps show no fault';
  if (!result.profiles?.some(({ simulation }) => simulation))
    return "the launch and the compiler's figures show no fault, and no line could be simulated";
  if (device.type === 'cpu' && lines.some(({ cost }) => cost >= SIGNIFICANT))
    return 'what the simulation found would slow a GPU, and not this device';
  return `no cause that was looked for costs ${formatPercent(SIGNIFICANT)} of the time`;
}

export function adviceFor(evidence: Evidence): Pick<Explanation, 'advice' | 'noAdvice'> {
  const { bound, share = 0 } = evidence;
  const suggestions = [launches, gaps, pageable, sparse, throttled].flatMap((rule) => rule(evidence) ?? []);
  if (bound !== 'launch' && share < NEAR_LIMIT)
    suggestions.push(...ofKernels(evidence), ...ofLines(evidence));
  const advice = suggestions
    .sort((a, b) => b.loss - a.loss)
    .slice(0, MOST)
    .map(({ code, finding, remedy, file, line, excerpt }) => ({
      code,
      finding,
      remedy,
      file,
      line,
      excerpt,
    }));
  return { advice, noAdvice: advice.length === 0 ? whyNone(evidence) : undefined };
}
