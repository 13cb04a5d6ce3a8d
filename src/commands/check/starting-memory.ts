// Oclgrind gives a kernel zeros for the memory that it has not set. This edit of a job gives it something else.

import type { Job } from '../../core/protocol/job.js';
import type { Launch } from '../../core/protocol/steps/launch.js';
import { edited } from './edited.js';
import { bodiesOf } from './source-text.js';

/**
 * Oclgrind numbers a group's pieces of local memory from 1, in the top 16 bits of an address, and drops a write beyond
 * their ends. So this function can fill them all without knowing their names or sizes.
 */
function filler(byte: number): string {
  return `bool bench_exists(volatile local uchar *bench_at) { *bench_at = 1; return *bench_at == 1; }
void bench_fill_local(void) {
  volatile local uchar *bench_at;
  if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0)
    for (ulong bench_piece = 1; bench_exists(bench_at = (local uchar *)(bench_piece << 48)); bench_piece++) {
      for (; bench_exists(bench_at + 63); bench_at += 64) *(volatile local uint16 *)bench_at = 0x01010101U * ${byte};
      for (; bench_exists(bench_at); bench_at++) *bench_at = ${byte};
    }
  barrier(CLK_LOCAL_MEM_FENCE);
}
`;
}

/**
 * The job, with local memory that starts as this byte. Variables start as zeros too, or for any other byte as the
 * compiler's one pattern, of NaNs and negative integers.
 */
export function startingWith(byte: number, job: Job, hasLocal: (launch: Launch) => boolean): Job {
  return edited(job, (launch) => {
    const { source, options } = launch.program;
    const bodies = hasLocal(launch) ? bodiesOf(launch.kernel, source) : [];
    const parts = [0, ...bodies].map((start, at) => source.slice(start, bodies[at]));
    return {
      source: (bodies.length > 0 ? filler(byte) : '') + parts.join('bench_fill_local();'),
      options: `${options} -ftrivial-auto-var-init=${byte === 0 ? 'zero' : 'pattern'}`.trim(),
    };
  });
}
