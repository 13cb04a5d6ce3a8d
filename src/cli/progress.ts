import { SingleBar } from 'cli-progress';
import type { RunProgress } from '../execute/run.js';
import { describeCase } from '../stored/identity.js';

export interface ProgressView {
  update(progress: RunProgress): void;
  stop(): void;
}

const STEPS = 1000;

function label({ case: identity }: RunProgress): string {
  return describeCase(identity).replace(/\p{Cc}/gu, ' ');
}

/** `4:05`, or `2:04:05`. */
function clock(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (count: number): string => String(count).padStart(2, '0');
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

function bar(): ProgressView {
  const view = new SingleBar({
    stream: process.stderr,
    format: '{bar} {percentage}%  {left}  {what}',
    barsize: 24,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    clearOnComplete: true,
    linewrap: null,
  });
  let first: { time: number; done: number } | undefined;
  return {
    update(progress): void {
      const now = { time: performance.now(), done: progress.done };
      if (!first) view.start(STEPS, 0, { left: '', what: '' });
      first ??= now;
      // A search cannot tell what it will try next, so there the time so far is scaled.
      const scaled = (((now.time - first.time) / 1000) * (1 - now.done)) / (now.done - first.done);
      const seconds = Math.ceil(progress.left === undefined ? scaled : progress.left / 1e9);
      const left = Number.isFinite(seconds) ? `${clock(seconds)} left` : '';
      view.update(Math.floor(now.done * STEPS), {
        left,
        what: `round ${progress.round}/${progress.rounds}  ${label(progress)}`,
      });
    },
    stop: () => view.stop(),
  };
}

/** A line for each case when it is first known to work or not, and one for each later round. */
function lines(): ProgressView {
  let last = { device: '', round: 0 };
  return {
    update(progress): void {
      const { device, round, rounds, result, done } = progress;
      const share = `[${String(Math.floor(100 * done)).padStart(3)}%]`;
      if (device.id !== last.device) console.error(`${device.name} (${device.platform})`);
      if (round === 1 || (result && result.status !== 'ok'))
        console.error(`${share} ${label(progress)}: ${result?.status ?? 'ok'}`);
      else if (round !== last.round) console.error(`${share} round ${round} of ${rounds}`);
      last = { device: device.id, round };
    },
    stop: () => {},
  };
}

export function progressView(): ProgressView {
  return process.stderr.isTTY ? bar() : lines();
}
