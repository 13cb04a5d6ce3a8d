import { bench } from '../support/bench.js';
import { countingSuite } from '../support/running.js';
import { type Script, scripted } from '../support/scripted.js';

/** A suite whose cases take `cost` milliseconds under `byCost`. */
export function costing(cost: number | string, n = '1') {
  return `${countingSuite(n)}    let:\n      cost: ${cost}\n`;
}

export const byCost: Script = ({ values }) => 1e6 * Number(values.cost);

export async function compareIn(cwd: string, args: string[], script = byCost) {
  const backend = scripted(script);
  const ended = await bench(['compare', ...args, '--json'], { cwd, backend });
  return { ...ended, calls: backend.calls, ...(ended.stdout && JSON.parse(ended.stdout)) };
}
