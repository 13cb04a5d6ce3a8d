// Finds a device's sensors among Linux's files. Any of them may be missing, and Android forbids many.

import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

/** What a sensor's owner is known by. */
export type Chip = { cores: number[] } | { pci: string } | 'built-in GPU';

/** Units that share a clock. */
export interface Clock {
  /** The files with its present rate, and with the most that its governor may now choose. */
  now: string;
  limit?: string;
  /** How many of the files' units make a MHz. */
  perMHz: number;
  /** In the files' units. */
  highest?: number;
  /** Set where only heat lowers the limit. */
  thermal?: boolean;
}

export interface SensorFiles {
  clocks: Clock[];
  /** In thousandths of a degree. */
  temperatures: string[];
  /** Each is above 0 while the kernel slows such a chip to cool it. */
  cooling: string[];
}

const [HZ, KHZ] = [1e6, 1e3];
/** The names that drivers and device trees give. Qualcomm's `trip` zones hold a threshold, and its `gpubw` is a bus. */
const NAMES = {
  gpuClock: /(^|[.:])(gpu|mali)$/,
  gpu: { heat: /^(?!.*trip).*(gpu|g3d|mali)/i, monitor: /^(gpu|mali)/, cooling: /devfreq|gpu/i },
  cpu: {
    heat: /^(?!.*trip).*(cpu|core|x86_pkg)/i,
    monitor: /^(cpu|coretemp|k10temp)/,
    cooling: /^(?!.*fan).*cpu|^Processor$/,
  },
  wholeChip: /^(soc|cpu)[-_]thermal$/,
};

function textIn(file: string): string {
  try {
    return readFileSync(file, 'latin1').trim();
  } catch {
    return '';
  }
}

/** The positive numbers in a file. The kernel writes 0 for no limit, and less for a sensor that is off. */
export function numbersIn(file: string): number[] {
  return textIn(file)
    .split(/\s+/)
    .map(Number)
    .filter((number) => number > 0);
}

function entries(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** `file` in each entry of the folder whose own file `label` matches. */
function labelled(folder: string, label: string, pattern: RegExp, file: string): string[] {
  return entries(folder)
    .filter((entry) => pattern.test(textIn(join(entry, label))))
    .map((entry) => join(entry, file))
    .filter(textIn);
}

function clockIn(folder: string, [now, limit, rates]: [string, string, string], perMHz: number): Clock[] {
  const highest = Math.max(0, ...numbersIn(join(folder, rates))) || undefined;
  return textIn(join(folder, now))
    ? [{ now: join(folder, now), limit: join(folder, limit), perMHz, highest }]
    : [];
}

function cpuClocks(root: string, cores: number[]): Clock[] {
  const isUsed = (policy: string): boolean =>
    (textIn(join(policy, 'affected_cpus')).match(/\d+/g) ?? []).some((core) => cores.includes(Number(core)));
  return entries(join(root, 'devices/system/cpu/cpufreq'))
    .filter(isUsed)
    .flatMap((policy) => clockIn(policy, ['scaling_cur_freq', 'scaling_max_freq', 'cpuinfo_max_freq'], KHZ));
}

function gpuClocks(root: string): Clock[] {
  const kgsl = join(root, 'class/kgsl/kgsl-3d0');
  const [adreno] = clockIn(kgsl, ['gpuclk', 'max_gpuclk', 'gpu_available_frequencies'], HZ);
  if (adreno) return [{ ...adreno, thermal: true }];
  const all = entries(join(root, 'class/devfreq'))
    .filter((entry) => NAMES.gpuClock.test(basename(entry)))
    .flatMap((entry) => clockIn(entry, ['cur_freq', 'max_freq', 'available_frequencies'], HZ));
  // Nothing tells which of two GPUs is the device.
  return all.length === 1 ? all : [];
}

/** `root` is where sysfs is mounted. */
export function findSensors(root: string, chip: Chip): SensorFiles {
  if (chip !== 'built-in GPU' && 'pci' in chip) {
    // NVML's spelling has eight digits for the domain, and Linux's has four.
    const monitors = entries(
      join(root, 'bus/pci/devices', chip.pci.replace(/^0{1,4}(?=\w{4})/, ''), 'hwmon'),
    );
    return {
      clocks: monitors.map((folder) => ({ now: join(folder, 'freq1_input'), perMHz: HZ })),
      temperatures: monitors.map((folder) => join(folder, 'temp1_input')),
      cooling: [],
    };
  }
  const [thermal, names] = [join(root, 'class/thermal'), chip === 'built-in GPU' ? NAMES.gpu : NAMES.cpu];
  const clocks = chip === 'built-in GPU' ? gpuClocks(root) : cpuClocks(root, chip.cores);
  const coolsOwnCores = (file: string): boolean => {
    const [, core] = /^cpufreq-cpu(\d+)$/.exec(textIn(join(file, '../type'))) ?? [];
    return !core || clocks.some(({ now }) => basename(join(now, '..')) === `policy${core}`);
  };
  const temperatures = [
    chip === 'built-in GPU' ? [join(root, 'class/kgsl/kgsl-3d0/temp')].filter(textIn) : [],
    labelled(thermal, 'type', names.heat, 'temp'),
    labelled(join(root, 'class/hwmon'), 'name', names.monitor, 'temp1_input'),
    labelled(thermal, 'type', NAMES.wholeChip, 'temp'),
  ];
  return {
    clocks,
    temperatures: temperatures.find((files) => files.length > 0) ?? [],
    cooling: labelled(thermal, 'type', names.cooling, 'cur_state').filter(coolsOwnCores),
  };
}
