import { LOCAL } from '../pipeline/devices/machine.js';

/** Lets this machine's drivers start while the command loads and plans, unless only hosts are wanted. */
export async function warmUp({ on = [LOCAL] }: { on?: string[] }): Promise<void> {
  if (on.includes(LOCAL)) (await import('../pipeline/execute/backend.js')).WORKER_BACKEND.warmUp?.();
}
