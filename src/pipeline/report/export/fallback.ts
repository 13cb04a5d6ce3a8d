// The setting for a device that was not tuned.

import { median } from 'simple-statistics';
import type { Parameters } from '../../../core/stored/identity.js';
import type { Direction } from '../../../core/stored/measurement.js';
import type { TunedLaunch } from '../../../core/stored/results.js';

export interface Tried {
  parameters: Parameters;
  launches: TunedLaunch[];
  value: number;
}

/** What a device has tried at one size, by `settingKey`. */
interface DeviceTrials {
  name: string;
  winner: Tried;
  tried: Map<string, Tried>;
}

export interface Fallback extends Omit<Tried, 'value'> {
  /** The most that it is behind a device's winner: 0.25 for a quarter more time, or a fifth less of a rate. */
  loss: number;
  /** The devices over which that is known. */
  triedOn: string[];
}

/** A trial that was measured once may be ahead of the winner by luck, and counts as level with it. */
function lossOf(value: number, best: number, better: Direction): number {
  const behind = better === 'higher' ? best - value : value - best;
  return behind > 0 ? behind / (Math.min(Math.abs(value), Math.abs(best)) || 1) : 0;
}

/**
 * The setting with the least worst-case loss, of those that are `allowed`. A device that did not try a setting
 * counts with the loss of its median trial, or else any device's winner would be best for being untried elsewhere.
 */
export function fallbackOf(
  trials: DeviceTrials[],
  better: Direction,
  allowed: (key: string) => boolean,
): Fallback | undefined {
  const devices = trials.map(({ name, winner, tried }) => {
    const losses = new Map([...tried].map(([key, { value }]) => [key, lossOf(value, winner.value, better)]));
    return { name, losses, usual: median([...losses.values()]) };
  });
  const winners = new Set(trials.map(({ winner }) => winner));
  const [best] = trials
    .flatMap(({ tried }) => [...tried])
    .filter(([key]) => allowed(key))
    .map(([key, setting]) => ({
      key,
      setting,
      expectedLoss: Math.max(...devices.map(({ losses, usual }) => losses.get(key) ?? usual)),
      loss: Math.max(...devices.map(({ losses }) => losses.get(key) ?? 0)),
    }))
    .sort(
      (a, b) =>
        a.expectedLoss - b.expectedLoss ||
        a.loss - b.loss ||
        Number(winners.has(b.setting)) - Number(winners.has(a.setting)),
    );
  if (!best) return undefined;
  const { key, setting, loss } = best;
  const triedOn = devices.filter(({ losses }) => losses.has(key)).map(({ name }) => name);
  return { parameters: setting.parameters, launches: setting.launches, loss, triedOn };
}
