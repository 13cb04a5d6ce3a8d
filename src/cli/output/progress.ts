import { createLogUpdate } from 'log-update';
import type { RunProgress } from '../../execute/run.js';
import { describeCase } from '../../stored/identity.js';

export interface ProgressView {
  update(progress: RunProgress): void;
  stop(): void;
}

const BAR_WIDTH = 24;
/** Often enough to look alive, and seldom enough to take no processor time from a measurement. */
const REDRAW_MS = 100;

function label({ case: identity }: RunProgress): string {
  return describeCase(identity).replace(/\p{Cc}/gu, ' ');
}

/** `4:05`, or `2:04:05`. */
function clock(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (count: number): string => String(count).padStart(2, '0');
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** One line that is redrawn on a timer, from the latest progress. */
function bar(): ProgressView {
  const { stderr } = process;
  const draw = createLogUpdate(stderr, { showCursor: true });
  let first: { time: number; done: number } | undefined;
  let line = '';
  let timer: NodeJS.Timeout | undefined;
  const redraw = (): void => draw(line.slice(0, stderr.columns));
  return {
    update(progress): void {
      const now = { time: performance.now(), done: progress.done };
      first ??= now;
      // A search gives no forecast, so its remaining time is extrapolated from the time so far.
      const scaled = (((now.time - first.time) / 1000) * (1 - now.done)) / (now.done - first.done);
      const seconds = Math.ceil(progress.left === undefined ? scaled : progress.left / 1e9);
      line = [
        `${'█'.repeat(Math.round(now.done * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')} ${Math.floor(100 * now.done)}%`,
        Number.isFinite(seconds) ? `${clock(seconds)} left` : '',
        `round ${progress.round}/${progress.rounds}`,
        label(progress),
      ].join('  ');
      if (timer) return;
      redraw();
      timer = setInterval(redraw, REDRAW_MS).unref();
    },
    stop(): void {
      clearInterval(timer);
      draw.clear();
    },
  };
}

/** Plain lines, for a log: one for each case after its first round, and one for each later round. */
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
  // A terminal that reports no size, as under some CI systems, has no room for the bar.
  const { isTTY, columns, rows } = process.stderr;
  return isTTY && columns > 0 && rows > 0 ? bar() : lines();
}
