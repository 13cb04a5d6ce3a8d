import { join } from 'node:path';
import type { Search } from '../../src/core/stored/results.js';
import { readResults } from '../../src/pipeline/results/read.js';
import { bench, scratch, type Where } from '../support/bench.js';

/** `cost` depends on no clock. It is least at x=3 y=2, where the result is wrong; next come x=3 y=1 and x=3 y=3. */
export const SUITE = `
benchmarks:
  bowl:
    code: |
      kernel void k(global int *out, int x, int y) { out[get_global_id(0)] = (x == 3 && y == 2) ? 0 : GAIN; }
    parameters: { n: [4, 8], x: { from: 1, to: 5 }, y: [1, 2, 3], gain: 2.0 }
    defines: { GAIN: $gain, TYPE: unsigned int }
    buffers: { out: { type: int, length: n } }
    run: { kernel: k, global: n }
    iterations: 2
    warmup: 0
    metrics:
      cost: { value: 1 + 2 * (x - 3) ** 2 + (y - 2) ** 2, unit: points, better: lower }
      plain: { value: x }
    validate: ['out[i] == 2']
`;

export async function tune(flags: string[], { cwd = scratch({ 's.yaml': SUITE }), backend }: Where = {}) {
  const given = flags.includes('--resume') ? [] : ['s.yaml', '-o', 'out', '--rounds', '2'];
  const ended = await bench(['tune', ...given, ...flags], { cwd, backend });
  const results = () => readResults(join(cwd, 'out'));
  return { ...ended, cwd, results, searches: () => results().searches as Search[] };
}
