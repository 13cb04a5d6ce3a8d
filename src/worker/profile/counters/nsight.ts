// Runs Nsight Compute, and reads its report.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import Papa from 'papaparse';
import type { Counters, LineCounters } from '../../../core/stored/profile.js';

/** A kernel runs about a dozen times under it. */
const DEADLINE_MS = 240_000;
const SECTIONS = ['SpeedOfLight', 'MemoryWorkloadAnalysis', 'Occupancy', 'WarpStateStats', 'SourceCounters'];
const METRICS = {
  time: 'gpu__time_duration.sum',
  occupancy: 'sm__warps_active.avg.pct_of_peak_sustained_active',
  l1: 'l1tex__t_sector_hit_rate.pct',
  l2: 'lts__t_sector_hit_rate.pct',
  read: 'dram__bytes_read.sum',
  written: 'dram__bytes_write.sum',
};
/** What a warp waits for, by the columns of the source page. */
const STALLS: Record<string, string> = {
  long_sb: 'global memory',
  lg: 'room in the queue to global memory',
  short_sb: 'local memory or a special function',
  mio: 'room in the queue to local memory',
  tex: 'room in the queue to images',
  imc: 'constant memory',
  barrier: 'a barrier',
  membar: 'a fence',
  drain: 'its last stores',
  math: 'a busy arithmetic unit',
  gmma: 'the matrix unit',
  wait: 'an earlier result',
  branch_resolving: 'a branch',
  no_inst: 'instructions',
  not_selected: 'its turn',
  selected: 'nothing',
};

function causeOf({
  code,
  killed,
  stdout = '',
}: {
  code?: unknown;
  killed?: boolean;
  stdout?: string;
}): string {
  if (code === 'ENOENT') return "they need NVIDIA's Nsight Compute, and there is no `ncu` on the PATH";
  if (killed) return `Nsight Compute took longer than ${DEADLINE_MS / 1e3} s`;
  if (stdout.includes('ERR_NVGPUCTRPERM'))
    return "this user may not read the card's counters: run as root, or load the driver with NVreg_RestrictProfilingToAdminUsers=0";
  return /^==ERROR== (.*?)\.?$/m.exec(stdout)?.[1] ?? `Nsight Compute ended with ${code}`;
}

async function ncu(...args: string[]): Promise<string> {
  try {
    // Its tables would follow the user's locale.
    const env = { ...process.env, LC_ALL: 'C' };
    return (await promisify(execFile)('ncu', args, { env, timeout: DEADLINE_MS, maxBuffer: 2 ** 28 })).stdout;
  } catch (error) {
    throw new Error(causeOf(error as object));
  }
}

function rowsOf(csv: string): string[][] {
  return Papa.parse<string[]>(csv.replace(/^==.*\n/gm, ''), { delimiter: ',', skipEmptyLines: true }).data;
}

function numberIn(cell = ''): number {
  return Number(cell.replaceAll(',', '')) || 0;
}

/** The page has a table for each file, with a row for each line and then one for each of its instructions. */
export function readSource(csv: string): Pick<Counters, 'stalls' | 'lines'> {
  let [file, heads] = ['', [] as string[]];
  const [lines, stalls] = [[] as LineCounters[], {} as Record<string, number>];
  for (const row of rowsOf(csv)) {
    const [first = '', second = ''] = row;
    if (first === 'File Path') file = second;
    else if (first === 'Line No') heads = row;
    if (!/^\d+$/.test(first)) continue;
    // From the end, since a line's own text may hold quotes and commas.
    const count = (head: string): number =>
      heads.includes(head) ? numberIn(row.at(heads.indexOf(head) - heads.length)) : 0;
    const waits = heads
      .flatMap((head) => /^stall_(\w+)$/.exec(head)?.[1] ?? [])
      .map((name) => ({ reason: STALLS[name] ?? 'something else', samples: count(`stall_${name}`) }))
      .filter(({ samples }) => samples > 0)
      .sort((a, b) => b.samples - a.samples);
    for (const { reason, samples } of waits) stalls[reason] = (stalls[reason] ?? 0) + samples;
    lines.push({
      file,
      line: Number(first),
      samples: count('# Samples'),
      stall: waits[0]?.reason,
      sectors: count('L2 Theoretical Sectors Global') || undefined,
      leastSectors: count('L2 Theoretical Sectors Global Ideal') || undefined,
      passes: count('L1 Wavefronts Shared') || undefined,
      leastPasses: count('L1 Wavefronts Shared Ideal') || undefined,
    });
  }
  const all = lines.reduce((total, { samples }) => total + samples, 0) || 1;
  const shares = Object.entries(stalls).map(([reason, samples]) => [reason, samples / all] as const);
  return {
    stalls: Object.fromEntries(shares.sort((a, b) => b[1] - a[1])),
    lines: lines.map((line) => ({ ...line, samples: line.samples / all })),
  };
}

/** The page has the metrics' names, their units, and their values. */
function readTotals(csv: string): Omit<Counters, 'report' | 'stalls' | 'lines'> {
  const [names = [], , values = []] = rowsOf(csv);
  const metric = (name: keyof typeof METRICS): number => numberIn(values[names.indexOf(METRICS[name])]);
  return {
    time: metric('time'),
    occupancy: metric('occupancy') / 100,
    hitRates: { l1: metric('l1') / 100, l2: metric('l2') / 100 },
    traffic: { read: metric('read'), written: metric('written') },
  };
}

/** Profiles a program's launch into `report`. It leaves the card's clocks alone, and with `cold` empties its caches. */
export async function measure(program: string[], report: string, cold: boolean): Promise<Counters> {
  await ncu(
    ...['--clock-control', 'none', '--cache-control', cold ? 'all' : 'none', '--import-source', 'yes'],
    ...SECTIONS.flatMap((section) => ['--section', section]),
    ...['--metrics', Object.values(METRICS).join()],
    // It expands a percent sign in the name.
    ...['--force-overwrite', '--export', report.replaceAll('%', '%%'), ...program],
  );
  const page = (...args: string[]): Promise<string> =>
    ncu('--import', report, '--csv', '--print-units', 'base', '--page', ...args);
  const [totals, source] = await Promise.all([page('raw'), page('source', '--print-source', 'cuda,sass')]);
  return { report, ...readTotals(totals), ...readSource(source) };
}
