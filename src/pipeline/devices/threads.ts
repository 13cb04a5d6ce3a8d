// A CPU's driver may start more threads than the process has cores.

import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';

/** A container's share of processor time, as a quota and its period: in one file, or with cgroup v1 in two. */
const QUOTA_FILES = ['cpu.max', 'cpu/cpu.cfs_quota_us', 'cpu/cpu.cfs_period_us'];

/** The cores that this process can keep busy. */
export function usableCores(cgroup = '/sys/fs/cgroup'): number {
  const paths = QUOTA_FILES.map((file) => `${cgroup}/${file}`).filter(existsSync);
  const [quota = 0, period = 1] = paths.flatMap((path) =>
    readFileSync(path, 'latin1').trim().split(' ').map(Number),
  );
  return Math.min(availableParallelism(), quota > 0 ? Math.max(1, Math.floor(quota / period)) : Infinity);
}

/** For each driver, the variables that set its number of threads. PoCL 4 renamed its own. */
const THREAD_COUNTS = [
  ['POCL_MAX_PTHREAD_COUNT', 'POCL_CPU_MAX_CU_COUNT'],
  ['CL_CONFIG_CPU_TBB_NUM_WORKERS'],
];

/** For a worker's environment. A driver for which the user has set a number keeps it. */
export function threadCount(): NodeJS.ProcessEnv {
  const cores = usableCores();
  if (cores >= cpus().length) return {};
  const unset = THREAD_COUNTS.filter((names) => !names.some((name) => process.env[name]));
  return Object.fromEntries(unset.flat().map((name) => [name, `${cores}`]));
}
