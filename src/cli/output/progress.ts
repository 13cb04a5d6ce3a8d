import { createLogUpdate } from 'log-update';
import type { Activity } from '../../core/protocol/messages.js';
import { type CaseIdentity, describeCase } from '../../core/stored/identity.js';
import type { RunProgress } from '../../pipeline/execute/run.js';
import type { Timings } from '../../pipeline/execute/timings.js';

export interface ProgressView {
  update(progress: RunProgress): void;
  stop(): void;
}

const BAR_WIDTH = 16;
/** Often enough to show activity, and seldom enough to take no processor time from a measurement. */
const REDRAW_MS = 100;

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const DOING: Record<Activity, string> = {
  'start-up': 'starting',
  builds: 'building',
  fills: 'filling',
  checks: 'checking',
  sampling: 'sampling',
  reports: 'writing',
};
const DOING_WIDTH = 'checking 100%'.length;

function label(identity: CaseIdentity): string {
  return describeCase(identity).replace(/\p{Cc}/gu, ' ');
}

/** `4:05`, or `2:04:05`. */
function clock(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (count: number): string => String(count).padStart(2, '0');
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** One line that is redrawn on a timer, from the latest progress and what is going on now. */
function bar(timings: Timings): ProgressView {
  const { stderr } = process;
  const draw = createLogUpdate(stderr, { showCursor: true });
  const gauge = (done: number): string =>
    `${'█'.repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')} ${Math.floor(100 * done)}%`;
  let first: { time: number; done: number } | undefined;
  let overall = gauge(0);
  let frame = 0;
  const redraw = (): void => {
    const { activity, share } = timings.now;
    const doing = `${DOING[activity]}${share === undefined ? '' : ` ${Math.floor(100 * share)}%`}`;
    const spinner = SPINNER[frame++ % SPINNER.length];
    const line = `${overall}  ${spinner} ${doing.padEnd(DOING_WIDTH)}  ${timings.case ? label(timings.case) : ''}`;
    draw(line.slice(0, stderr.columns));
  };
  const timer = setInterval(redraw, REDRAW_MS).unref();
  return {
    update(progress): void {
      const now = { time: performance.now(), done: progress.done };
      first ??= now;
      // A search gives no forecast, so its remaining time is extrapolated from the time so far.
      const scaled = (((now.time - first.time) / 1000) * (1 - now.done)) / (now.done - first.done);
      const seconds = Math.ceil(progress.left === undefined ? scaled : progress.left / 1e9);
      overall = [
        gauge(now.done),
        Number.isFinite(seconds) ? `${clock(seconds)} left` : '',
        `round ${progress.round}/${progress.rounds}`,
      ].join('  ');
      if (first === now) redraw();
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
        console.error(`${share} ${label(progress.case)}: ${result?.status ?? 'ok'}`);
      else if (round !== last.round) console.error(`${share} round ${round} of ${rounds}`);
      last = { device: device.id, round };
    },
    stop: () => {},
  };
}

export function progressView(timings: Timings): ProgressView {
  // A terminal that reports no size, as under some CI systems, has no room for the bar.
  const { isTTY, columns, rows } = process.stderr;
  return isTTY && columns > 0 && rows > 0 ? bar(timings) : lines();
}
