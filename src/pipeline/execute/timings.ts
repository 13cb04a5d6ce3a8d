import type { Activity, News, Spent } from '../../core/protocol/messages.js';
import type { CaseIdentity } from '../../core/stored/identity.js';

/** Where a command's time has gone, and what it is doing now. */
export class Timings {
  readonly spent: Spent;
  now: News = { activity: 'start-up' };
  /** The case whose round is under way. */
  case: CaseIdentity | undefined;
  /** Set once a machine's device is finished or lost. */
  idle = false;
  /** Set while another program may ask a question at the terminal. */
  prompting = false;
  /** By their names, where a run uses other machines than this one. */
  readonly machines = new Map<string, Timings>();

  constructor(spent: Spent = {}) {
    this.spent = spent;
  }

  /** What one machine is doing. Its time counts here too. */
  on(machine: string): Timings {
    const own = this.machines.get(machine) ?? new Timings(this.spent);
    this.machines.set(machine, own);
    return own;
  }

  add(spent: Spent): void {
    for (const [activity, time] of Object.entries(spent) as [Activity, number][])
      this.spent[activity] = (this.spent[activity] ?? 0) + time;
  }

  /** What has been spent since the last call. */
  take(): Spent {
    const spent = { ...this.spent };
    for (const activity of Object.keys(spent) as Activity[]) delete this.spent[activity];
    return spent;
  }

  /** For what the parent does or waits for itself. A worker reports its own times. */
  async during<T>(activity: Activity, work: () => T | Promise<T>): Promise<T> {
    const began = performance.now();
    this.now = { activity };
    try {
      return await work();
    } finally {
      this.add({ [activity]: (performance.now() - began) * 1e6 });
    }
  }
}
