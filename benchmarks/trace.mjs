// What `bench trace` adds to a launch, and its times beside a program's own events. Needs cc and the OpenCL headers,
// or --host with benchmarks/launches.c already built.
//   node benchmarks/trace.mjs [--device gpu] [--repeats 5] [--host PROGRAM]

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { BENCH, findDevice, median, scratch, timed } from './drive.mjs';

const { values } = parseArgs({
  options: {
    device: { type: 'string', default: '' },
    repeats: { type: 'string', default: '5' },
    host: { type: 'string' },
  },
});
const host = values.host ?? join(scratch, 'launches');
const source = fileURLToPath(new URL('launches.c', import.meta.url));
if (!values.host) timed(['cc', '-O2', source, '-o', host, '-lOpenCL']);

const { name } = findDevice(values.device);
const file = join(scratch, 'trace.json');
const pairs = Array.from({ length: Number(values.repeats) }, () => {
  const [plain, traced] = [[], [...BENCH, 'trace', '--out', file, '--']].map((lead) =>
    JSON.parse(timed([...lead, host, name]).output),
  );
  const { traceEvents } = JSON.parse(readFileSync(file, 'utf8'));
  const queues = traceEvents.filter(({ args }) => args?.name?.startsWith('queue')).map(({ tid }) => tid);
  const fills = traceEvents.filter((each) => each.name === 'fill' && queues.includes(each.tid));
  return { plain, traced, shown: fills.reduce((total, { dur }) => total + dur, 0) / fills.length };
});

const micro = (side, key) => median(pairs.map((pair) => pair[side][key] / 1e3));
console.log(`${name}, in µs`);
console.table(
  Object.keys(pairs[0].plain).map((key) => ({
    key,
    plain: micro('plain', key),
    traced: micro('traced', key),
  })),
);
console.log(
  `the trace shows ${median(pairs.map(({ shown }) => shown)).toFixed(3)} for the kernel that has events`,
);
