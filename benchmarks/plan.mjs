// Times `bench plan --count` on a large tuning space, start-up included, and the binding of one case.
//   npm run build && node benchmarks/plan.mjs [SUITE]

import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bindCase } from '../dist/pipeline/plan/bind/bind-case.js';
import { makePlan } from '../dist/pipeline/plan/plan.js';
import { loadSuites } from '../dist/pipeline/suite/load.js';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const RUNS = 9;
const BINDINGS = 5000;
const REPORT_USAGE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

const SPACE = `
benchmarks:
  gemm:
    code: "kernel void gemm(global const float *a, global float *c) {}"
    parameters:
      tile_m: { from: 8, to: 256, step: 8 }
      tile_n: { from: 8, to: 256, step: 8 }
      tile_k: { from: 4, to: 64, times: 2 }
      items_m: { from: 1, to: 32 }
      items_n: { from: 1, to: 32 }
      width: [1, 2, 4, 8]
      padding: [0, 1]
    let:
      shared: 4 * tile_k * (tile_m + tile_n + 2 * padding)
    where:
      - tile_m % items_m == 0
      - tile_n % items_n == 0
      - items_m * items_n >= 32
      - div(tile_m, items_m) % width == 0
      - shared <= 48Ki
    defines: [tile_m, tile_n, tile_k, width, padding]
    buffers:
      a: { type: float, length: 1Mi, fill: random }
      c: { type: float, length: 1Mi }
    run: { kernel: gemm, args: [a, c], global: [64 * items_m, 64 * items_n], local: [items_m, items_n] }
    flops: 2 * 1Ki ** 3
    validate: c[i] == 2 * a[i]
`;

const folder = mkdtempSync(join(tmpdir(), 'bench-plan-'));
writeFileSync(join(folder, 'gemm.yaml'), SPACE);
const suite = process.argv[2] ?? join(folder, 'gemm.yaml');

const runs = Array.from({ length: RUNS }, () => {
  const start = performance.now();
  const args = ['--import', REPORT_USAGE, MAIN, 'plan', suite, '--count'];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
  const wall = (performance.now() - start) / 1e3;
  return {
    count: stdout.trim(),
    wall,
    processor: (userCPUTime + systemCPUTime) / 1e6,
    megabytes: maxRSS / 1024,
  };
});
const median = (key) => runs.map((run) => run[key]).sort((a, b) => a - b)[RUNS >> 1];
console.log(
  `${runs[0].count} cases: ${median('wall').toFixed(2)} s (${median('processor').toFixed(2)} s of processor time), ${median('megabytes').toFixed(0)} MB`,
);

const plan = makePlan(loadSuites([suite]));
const first = plan.spaces[0].cases().next().value;
for (const label of ['warming up', 'warm']) {
  const start = process.cpuUsage();
  for (let done = 0; done < BINDINGS; done++) bindCase(first, plan.files);
  const { user, system } = process.cpuUsage(start);
  console.log(`binding a case, ${label}: ${((user + system) / 1e3 / BINDINGS).toFixed(3)} ms`);
}
rmSync(folder, { recursive: true });
