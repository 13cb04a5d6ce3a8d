import { createLogUpdate } from 'log-update';
import type { Activity } from '../../core/protocol/messages.js';
import { type CaseIdentity, describeCase } from '../../core/stored/identity.js';
import { LOCAL, machineName } from '../../pipeline/devices/machine.js';
import type { RunProgress } from '../../pipeline/execute/run.js';
import type { Timings } from '../../pipeline/execute/timings.js';

export interface ProgressView {
  update(progress: RunProgress): void;
  /** Makes room for a line of other text. */
  clear(): void;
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

function gauge(done: number): string {
  return `${'█'.repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')} ${Math.floor(100 * done)}%`;
}

/** A line for each machine, redrawn on a timer from its latest progress and what is going on there now. */
function bar(timings: Timings): ProgressView {
  const { stderr } = process;
  const draw = createLogUpdate(stderr, { showCursor: true });
  const machines = new Map<
    string,
    { first: { time: number; done: number }; done: number; overall: string }
  >();
  let frame = 0;
  const lineOf = (name: string, { now: { activity, share }, case: identity, idle }: Timings): string => {
    const { overall = gauge(0), done = 0 } = machines.get(name) ?? {};
    if (idle) return gauge(done);
    const doing = `${DOING[activity]}${share === undefined ? '' : ` ${Math.floor(100 * share)}%`}`;
    return `${overall}  ${SPINNER[frame % SPINNER.length]} ${doing.padEnd(DOING_WIDTH)}  ${identity ? label(identity) : ''}`;
  };
  const redraw = (): void => {
    if (timings.prompting) return;
    const width = Math.max(...Array.from(timings.machines.keys(), ({ length }) => length));
    const named = Array.from(
      timings.machines,
      ([name, own]) => `${name.padEnd(width)}  ${lineOf(name, own)}`,
    );
    const all = named.length > 0 ? named : [lineOf(LOCAL, timings)];
    draw(all.map((line) => line.slice(0, stderr.columns)).join('\n'));
    frame++;
  };
  const timer = setInterval(redraw, REDRAW_MS).unref();
  return {
    update(progress): void {
      const name = machineName(progress.device);
      const now = { time: performance.now(), done: progress.doneThere };
      const { first = now } = machines.get(name) ?? {};
      // A search gives no forecast, so its remaining time is extrapolated from the time so far.
      const scaled = (((now.time - first.time) / 1000) * (1 - now.done)) / (now.done - first.done);
      const seconds = Math.ceil(progress.left === undefined ? scaled : progress.left / 1e9);
      const overall = [
        gauge(now.done),
        Number.isFinite(seconds) ? `${clock(seconds)} left` : '',
        `round ${progress.round}/${progress.rounds}`,
      ].join('  ');
      machines.set(name, { first, done: now.done, overall });
      if (first === now) redraw();
    },
    clear: draw.clear,
    stop(): void {
      clearInterval(timer);
      draw.clear();
    },
  };
}

/** Plain lines, for a log: one for each device, and one for each quarter of a machine's work. */
function lines(timings: Timings): ProgressView {
  const latest = new Map<string, RunProgress>();
  const quarters = (done = 0): number => Math.floor(Math.round(100 * done) / 25);
  return {
    update(progress): void {
      const { device, round, rounds, doneThere } = progress;
      const name = machineName(device);
      const last = latest.get(name);
      const say = (text: string): void =>
        console.error(timings.machines.size > 0 ? `${name}: ${text}` : text);
      const share = `[${String(Math.round(100 * doneThere)).padStart(3)}%]`;
      if (device.id !== last?.device.id) say(`${device.name} (${device.platform})`);
      if (quarters(doneThere) > quarters(last?.doneThere))
        say(`${share} round ${round} of ${rounds}, ${label(progress.case)}`);
      latest.set(name, progress);
    },
    clear: () => {},
    stop: () => {},
  };
}

export function progressView(timings: Timings): ProgressView {
  // A terminal that reports no size, as under some CI systems, has no room for the bar.
  const { isTTY, columns, rows } = process.stderr;
  return isTTY && columns > 0 && rows > 0 ? bar(timings) : lines(timings);
}
