// The program that Nsight Compute profiles: one launch through the CUDA driver, from a folder that describes it.
// It leaves each buffer that the kernel may write in the file that it came from.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize } from 'node:v8';
import { messageOf } from '../../../core/protocol/errors.js';
import { Cuda, pointersTo } from '../../opencl/cuda.js';
import type { HeldArgument } from '../held-launch.js';
import { load, save } from './files.js';

export interface Replay {
  /** The card's PCI address. */
  card: string;
  ptx: string;
  kernel: string;
  groups: number[];
  local: number[];
  /** Each is in the file that has its place as the name. */
  buffers: { bytes: number; written: boolean }[];
  args: HeldArgument[];
}

function replay(folder: string, { card, ptx, kernel, groups, local, buffers, args }: Replay): void {
  const cuda = new Cuda();
  cuda.call('cuInit', 0);
  cuda.call(
    'cuCtxSetCurrent',
    cuda.get('cuDevicePrimaryCtxRetain', Number(cuda.get('cuDeviceGetByPCIBusId', card))),
  );
  const module = cuda.get('cuModuleLoadData', ptx);
  const held = buffers.map((buffer, at) => ({
    ...buffer,
    file: join(folder, String(at)),
    address: cuda.get('cuMemAlloc_v2', buffer.bytes),
  }));
  for (const { file, bytes, address } of held)
    load(file, bytes, (start, piece) =>
      cuda.call('cuMemcpyHtoD_v2', address + BigInt(start), piece, piece.length),
    );

  const values = args.map((argument) => {
    if (argument.kind === 'value') return Uint8Array.from(argument.bytes);
    if (argument.kind !== 'buffer') return new Uint8Array(8);
    const address = (held[argument.buffer]?.address as bigint) + BigInt(argument.offset);
    return new Uint8Array(BigUint64Array.of(address).buffer);
  });
  const entry = cuda.get('cuModuleGetFunction', module, kernel);
  cuda.call('cuLaunchKernel', entry, ...groups, ...local, 0, null, pointersTo(values), null);
  cuda.call('cuCtxSynchronize');

  for (const { file, bytes, address } of held.filter(({ written }) => written))
    save(file, bytes, (start, piece) =>
      cuda.call('cuMemcpyDtoH_v2', piece, address + BigInt(start), piece.length),
    );
}

try {
  const [folder = ''] = process.argv.slice(2);
  replay(folder, deserialize(readFileSync(join(folder, 'replay'))));
} catch (error) {
  console.log(`==ERROR== the replay failed: ${messageOf(error)}`);
  process.exitCode = 1;
}
