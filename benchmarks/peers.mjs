// Runs `bench run peak` and the peers on PATH in turn, on one device, and prints the ratios. Peers are all
// programs named clpeak*, and BabelStream's ocl-stream and cuda-stream.
//   node benchmarks/peers.mjs [--device gpu] [--only read,fp32]
//
// "as shipped" is peak's own figure. "like for like" takes the peer's size and statistic, on the host's
// clock: for clpeak the mean of a batch, and for BabelStream the best single run.

import { existsSync, readdirSync } from 'node:fs';
import { delimiter } from 'node:path';
import { parseArgs } from 'node:util';
import { findDevice, run, timed } from './drive.mjs';

const { values } = parseArgs({
  options: { device: { type: 'string', default: '' }, only: { type: 'string' } },
});
const device = findDevice(values.device);
const cpu = device.type === 'cpu';

/** For each of peak's benchmarks: the heading of clpeak's section, its lines, and its flags in 1.x and 2.x. */
const CLPEAK = {
  read: [/^Global memory/, /^float/, '--global-bandwidth', '--global-memory-bandwidth'],
  'local-memory': [/^Local memory/, /^float/, undefined, '--local-memory-bandwidth'],
  image: [/^Image memory/, /^float/, undefined, '--image-memory-bandwidth'],
  fp32: [/^Single-precision/, /^float/, '--compute-sp', '--single-precision-compute'],
  fp64: [/^Double-precision/, /^double/, '--compute-dp', '--double-precision-compute'],
  int32: [/^Integer compute \(/, /^int/, '--compute-integer', '--integer-compute'],
  'pinned-upload': [/^Transfer/, /^enqueuewrite/i, '--transfer-bandwidth', '--transfer-bandwidth'],
  'pinned-download': [/^Transfer/, /^enqueueread/i, '--transfer-bandwidth', '--transfer-bandwidth'],
};
const BABELSTREAM = { copy: 'Copy', triad: 'Triad', dot: 'Dot' };
/** Bytes of an array: clpeak's own choice, and the one given to BabelStream. */
const SIZES = { clpeak: cpu ? 2 ** 27 : 2 ** 29, babelstream: cpu ? 2 ** 28 : 2 ** 31 };

const wanted = (table) =>
  Object.keys(table).filter((name) => !values.only || values.only.split(',').includes(name));
const programs = [
  ...new Set(
    process.env.PATH.split(delimiter)
      .filter(existsSync)
      .flatMap((folder) => readdirSync(folder)),
  ),
];

/** The index of the platform that has the device, found by asking for each in turn. */
function clpeakCommand(program) {
  const modern = timed([program, '--help']).output.includes('--cl-platform');
  const tests = values.only ? wanted(CLPEAK).flatMap((name) => CLPEAK[name][modern ? 3 : 2] ?? []) : [];
  for (let index = 0; index < 8; index++) {
    const choice = modern ? ['--opencl', '--cl-platform', index] : ['--platform', index];
    const quick = modern ? '--kernel-launch-latency' : '--kernel-latency';
    if (timed([program, ...choice, quick]).output.includes(device.name))
      return [program, ...choice, ...tests];
  }
  throw new Error(`${program} does not see ${device.name}`);
}

function runClpeak(program) {
  const { output, seconds } = timed(clpeakCommand(program));
  const sections = output.split(/\n\s*\n/).map((section) => section.trim().split(/\s*\n\s*/));
  const figures = wanted(CLPEAK).flatMap((name) => {
    const [heading, label] = CLPEAK[name];
    const lines = sections.find(([first]) => heading.test(first))?.filter((line) => label.test(line)) ?? [];
    return lines.length > 0 ? [[name, Math.max(...lines.map((line) => Number(line.split(':')[1])))]] : [];
  });
  return { program, family: 'clpeak', seconds, figures };
}

function runBabelStream(program) {
  const listed = timed([program, '--list'])
    .output.split('\n')
    .find((line) => line.includes(device.name));
  if (!listed) return [];
  const { output } = timed([
    program,
    '--device',
    Number.parseInt(listed, 10),
    '--arraysize',
    SIZES.babelstream / 8,
    '--numtimes',
    30,
    '--csv',
  ]);
  const rows = output.split('\n').map((line) => line.split(','));
  const figures = wanted(BABELSTREAM).map((name) => [
    name,
    rows.find(([first]) => first === BABELSTREAM[name])[4] / 1e3,
  ]);
  return [{ program, family: 'babelstream', figures }];
}

/** Giga-units a second, by benchmark, from the time that `pick` takes from each case. */
function peak(names, pick, ...sets) {
  const flags = [...names.flatMap((name) => ['--filter', name]), ...sets.flatMap((each) => ['--set', each])];
  const { cases, seconds } = run('peak', '--device', device.id, ...flags);
  const rates = cases
    .filter(({ status }) => status === 'ok')
    .map((each) => [each.benchmark, Object.values(each.work)[0] / pick(each)]);
  return { ...Object.fromEntries(rates), seconds };
}

const mean = ({ samples: { host } }) => host.reduce((a, b) => a + b) / host.length;
const best = ({ samples: { host } }) => Math.min(...host);
const shipped = peak(values.only?.split(',') ?? [], ({ time }) => time.median);
const like = {
  clpeak:
    wanted(CLPEAK).length > 0 && peak(wanted(CLPEAK), mean, `size=${SIZES.clpeak}`, 'runs=20', 'clock=host'),
  babelstream:
    wanted(BABELSTREAM).length > 0 &&
    peak(wanted(BABELSTREAM), best, `size=${SIZES.babelstream}`, 'clock=host'),
};

function print({ program, family, figures, seconds }) {
  for (const [name, theirs] of figures) {
    const ours = [shipped[name], like[family][name]].map(
      (figure) => `${figure?.toFixed(1)} | ${(figure / theirs).toFixed(3)}`,
    );
    console.log(`| ${name} | ${program} | ${theirs.toFixed(1)} | ${ours.join(' | ')} |`);
  }
  if (seconds)
    console.log(
      `| wall time, s | ${program} | ${seconds.toFixed(1)} | ${shipped.seconds.toFixed(1)} | ${(shipped.seconds / seconds).toFixed(3)} | | |`,
    );
}

console.log(`${device.name}: GB/s, GFLOP/s or GOP/s\n`);
console.log('| benchmark | peer | its figure | as shipped | ratio | like for like | ratio |');
console.log('| --- | --- | --: | --: | --: | --: | --: |');
for (const program of programs.sort().reverse()) {
  if (like.babelstream && /^(ocl|cuda)-stream$/.test(program)) runBabelStream(program).forEach(print);
  if (like.clpeak && program.startsWith('clpeak')) print(runClpeak(program));
}
