// PoCL starts a thread for each core of the machine, even where the process may use only a few.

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

/** For a worker's environment. PoCL 4 renamed the variable. */
export function threadCount(
  { POCL_MAX_PTHREAD_COUNT, POCL_CPU_MAX_CU_COUNT }: NodeJS.ProcessEnv = process.env,
): NodeJS.ProcessEnv {
  const cores = usableCores();
  if (POCL_MAX_PTHREAD_COUNT || POCL_CPU_MAX_CU_COUNT || cores >= cpus().length) return {};
  return { POCL_MAX_PTHREAD_COUNT: `${cores}`, POCL_CPU_MAX_CU_COUNT: `${cores}` };
}
