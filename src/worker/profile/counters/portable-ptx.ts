// The PTX that NVIDIA's OpenCL driver builds relies on that driver for its launch and for its `local` arguments.
// Here those become part of the text, so that the CUDA driver can run it.

import { type HeldLaunch, inThree } from '../held-launch.js';

/** The driver's registers hold an offset of the group's id, the global offset, the groups and the dimensions. */
function environmentOf({ global, offset }: HeldLaunch): (string | number)[] {
  return [0, 0, 0, ...inThree(offset, 0), '%nctaid.x', '%nctaid.y', '%nctaid.z', global.length];
}

export function portablePtx(ptx: string, launch: HeldLaunch): string {
  const environment = environmentOf(launch);
  const arrays = launch.args.map((argument, index) =>
    argument.kind === 'local' ? `.shared .align 128 .b8 bench_local_${index}[${argument.bytes}];\n` : '',
  );
  return ptx
    .replace(/%envreg(\d+)/g, (_, register) => String(environment[register] ?? 0))
    .replace(/^\.address_size.*\n/m, (line) => line + arrays.join(''))
    .replace(/\.ptr \.shared \.align \d+ /g, '')
    .replace(
      /ld\.param\.\w(32|64)\s+(%\w+),\s*\[(\w+)_param_(\d+)\]/g,
      (load, bits, register, kernel, index) =>
        kernel === launch.kernel && arrays[index] ? `mov.u${bits} ${register}, bench_local_${index}` : load,
    );
}
