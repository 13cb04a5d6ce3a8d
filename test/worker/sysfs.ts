// Parts of a folder that imitates /sys.

export const COOLER = 'class/thermal/cooling_device0';

export function folder(path: string, files: Record<string, string | number>) {
  return Object.fromEntries(Object.entries(files).map(([name, value]) => [`${path}/${name}`, `${value}\n`]));
}

export function zone(number: number, type: string, celsius: number) {
  return folder(`class/thermal/thermal_zone${number}`, { type, temp: celsius * 1000 });
}

/** The rates are in MHz. */
export function policy(cores: number[], now: number, limit: number, highest: number) {
  return folder(`devices/system/cpu/cpufreq/policy${cores[0]}`, {
    affected_cpus: cores.join(' '),
    scaling_cur_freq: now * 1000,
    scaling_max_freq: limit * 1000,
    cpuinfo_max_freq: highest * 1000,
  });
}
