// A launch that is about to run, as plain data for a program other than its driver.

import type { Argument, SamplerPlan } from '../../core/protocol/arguments.js';
import type { BufferPlan } from '../../core/protocol/job.js';
import type { OfKind } from '../../core/protocol/kinds.js';
import { type Launch, likelyGroup } from '../../core/protocol/steps/launch.js';
import { encode, pageOf } from '../memory/pages.js';
import type { Storage } from '../memory/storage.js';
import type { OpenCase } from '../open-case.js';
import type { ImageFormat } from '../opencl/context.js';

export type HeldArgument =
  | { kind: 'value'; bytes: Uint8Array }
  | { kind: 'local'; bytes: number }
  | { kind: 'sampler'; sampler: SamplerPlan }
  /** `buffer` is a place in the launch's `buffers`. */
  | {
      kind: 'buffer';
      buffer: number;
      offset: number;
      writes: boolean;
      image?: ImageFormat;
    };

export interface HeldLaunch extends Pick<Launch, 'kernel' | 'program' | 'global'> {
  local: number[];
  offset: number[];
  /** Views of one buffer share its memory here too. */
  buffers: Storage[];
  args: HeldArgument[];
}

/** `group` is the size that the kernel requires, if it does. */
export function holdLaunch(
  { job, memory }: OpenCase,
  launch: Launch,
  group: number[] | undefined,
): HeldLaunch {
  const roots: string[] = [];
  const buffer = ({ name, readOnly }: OfKind<Argument, 'buffer'>): HeldArgument => {
    const plan = job.buffers.find((each) => each.name === name) as BufferPlan;
    const { view, type, image = view?.image } = plan;
    const root = view?.root ?? name;
    if (!roots.includes(root)) roots.push(root);
    return {
      kind: 'buffer',
      buffer: roots.indexOf(root),
      offset: view?.offset ?? 0,
      writes: !readOnly,
      image: image && { type, ...image, overBuffer: view !== undefined },
    };
  };
  const args = (launch.args ?? []).map((argument): HeldArgument => {
    if (argument.kind === 'buffer') return buffer(argument);
    if (argument.kind === 'local' || argument.kind === 'sampler') return argument;
    if (argument.kind !== 'typed') return { kind: 'value', bytes: new Uint8Array(8) };
    const value = encode(pageOf(argument.type.scalar, argument.values), argument.type);
    return { kind: 'value', bytes: new Uint8Array(value.buffer, value.byteOffset, value.byteLength) };
  });
  const { kernel, program, global, offset = [] } = launch;
  const local = launch.local ?? group?.slice(0, global.length) ?? likelyGroup(global);
  return {
    kernel,
    program,
    global,
    local,
    offset,
    args,
    buffers: roots.map((name) => memory.memoryOf(name)),
  };
}

/** Always three sizes. */
export function inThree(sizes: number[], rest: number): [number, number, number] {
  return [sizes[0] ?? rest, sizes[1] ?? rest, sizes[2] ?? rest];
}

export function groupsOf({ global, local }: HeldLaunch): [number, number, number] {
  return inThree(
    global.map((size, dimension) => Math.ceil(size / (local[dimension] ?? 1))),
    1,
  );
}
