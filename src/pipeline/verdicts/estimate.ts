import type { MeasuredCase } from '../../core/stored/results.js';
import { type Ratio, ratioOf, sampledFigure } from '../results/ratio.js';
import { arePaired } from '../results/rounds.js';
import { obstacleBetween } from './conditions.js';
import { type Slack, slackOf } from './disturbance.js';

/** The new time over the base's. */
export interface Change extends Ratio {
  /** Absent where the two were interleaved, so that any disturbance fell on both. */
  slack?: Slack;
  /** The id of the new side's device. */
  device: string;
}

/** The change in time, or the reason why the two cases can have no verdict. */
export function estimateChange(base: MeasuredCase, next: MeasuredCase): Change | string {
  const obstacle = obstacleBetween(base, next);
  if (obstacle) return obstacle;
  const paired = arePaired(base, next);
  const [before, after] = [sampledFigure(base), sampledFigure(next)];
  const times = [before, after].map(({ pairing, rounds }) => (paired ? pairing?.slices : rounds) ?? []);
  const ratio = ratioOf(before, after);
  if (!ratio || times.flat().some((time) => time <= 0))
    return 'a time is zero: the case is too short for its timer';
  if (times.some(({ length }) => length < 2)) {
    if (paired) return 'fewer than two pairs were timed';
    return 'fewer than two rounds say nothing of the noise between runs; use `--rounds 5`';
  }
  const onCpu = (next.cores ?? base.cores) !== undefined;
  const slack = paired ? undefined : { base: slackOf(base), next: slackOf(next), onCpu };
  return { ...ratio, slack, device: next.device };
}
