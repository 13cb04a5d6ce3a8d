import type { Activity, News, Spent } from '../../core/protocol/messages.js';
import type { CaseIdentity } from '../../core/stored/identity.js';

/** Where a command's time has gone, and what it is doing now. */
export class Timings {
  readonly spent: Spent = {};
  now: News = { activity: 'start-up' };
  /** The case whose round is under way. */
  case: CaseIdentity | undefined;

  add(spent: Spent): void {
    for (const [activity, time] of Object.entries(spent) as [Activity, number][])
      this.spent[activity] = (this.spent[activity] ?? 0) + time;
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
