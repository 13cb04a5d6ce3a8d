import type { SamplerPlan } from '../../core/protocol/arguments.js';
import type { ElementType, ScalarName } from '../../core/protocol/element.js';
import type { Access } from '../../core/protocol/job.js';
import { cl, type Pointer, queryText, sizes } from './api.js';
import { hasCode } from './errors.js';
import { platformName } from './platform.js';

const DEVICE_IL_VERSION = 0x105b;
const CONTEXT_PLATFORM = 0x1084n;
const ACCESS_FLAGS: Record<Access, number> = { 'read-write': 1, write: 2, read: 4 };
const ALLOC_HOST_PTR = 16;
const REGION = 0x1220;

/** By the number of dimensions. */
const IMAGE_TYPES: Record<number, number> = { 1: 0x10f4, 2: 0x10f1, 3: 0x10f2 };
/** By the number of channels. */
const CHANNEL_ORDERS: Record<number, number> = { 1: 0x10b0, 2: 0x10b2, 4: 0x10b5 };
const CHANNEL_TYPES: Partial<Record<ScalarName, { plain: number; normalized?: number }>> = {
  char: { plain: 0x10d7, normalized: 0x10d0 },
  short: { plain: 0x10d8, normalized: 0x10d1 },
  int: { plain: 0x10d9 },
  uchar: { plain: 0x10da, normalized: 0x10d2 },
  ushort: { plain: 0x10db, normalized: 0x10d3 },
  uint: { plain: 0x10dc },
  half: { plain: 0x10dd },
  float: { plain: 0x10de },
};
/** A `cl_image_desc` is nine words: the type, the three sizes, and fields that stay 0. */
const DESCRIPTION_WORDS = 9;

const ADDRESSING = {
  none: 0x1130,
  'clamp-to-edge': 0x1131,
  clamp: 0x1132,
  repeat: 0x1133,
  'mirrored-repeat': 0x1134,
};
const FILTERS = { nearest: 0x1140, linear: 0x1141 };

export interface ImageFormat {
  type: ElementType;
  shape: number[];
  normalized: boolean;
}

export interface Placement {
  access: Access;
  /** Whether the driver is to allocate it in host memory. */
  inHost: boolean;
}

/** A buffer, an image or a sampler. */
export interface Resource {
  handle: Pointer;
  release(): void;
}

function memory(handle: Pointer): Resource {
  return { handle, release: () => cl.clReleaseMemObject(handle) };
}

function flags({ access, inHost }: Placement): number {
  return ACCESS_FLAGS[access] | (inHost ? ALLOC_HOST_PTR : 0);
}

function encode({ type, normalized }: ImageFormat): [order: number, channel: number] {
  return [
    CHANNEL_ORDERS[type.width] ?? 0,
    CHANNEL_TYPES[type.scalar]?.[normalized ? 'normalized' : 'plain'] ?? 0,
  ];
}

/** One device's context. It lasts as long as the process. */
export class Context {
  readonly handle: Pointer;
  readonly device: Pointer;
  readonly platformName: string;

  constructor(platform: Pointer, device: Pointer) {
    this.device = device;
    this.platformName = platformName(platform);
    this.handle = cl.clCreateContext(
      BigUint64Array.of(CONTEXT_PLATFORM, platform, 0n),
      1,
      BigUint64Array.of(device),
      null,
      null,
    );
  }

  takesSpirv(): boolean {
    try {
      return queryText((...tail) => cl.clGetDeviceInfo(this.device, DEVICE_IL_VERSION, ...tail)).includes(
        'SPIR-V',
      );
    } catch (error) {
      // Before OpenCL 2.1 there is no such question.
      if (hasCode(error, 'CL_INVALID_VALUE')) return false;
      throw error;
    }
  }

  createBuffer(bytes: number, placement: Placement = { access: 'read-write', inHost: false }): Resource {
    return memory(cl.clCreateBuffer(this.handle, flags(placement), bytes, null));
  }

  /** A part of a buffer, as a buffer. `offset` must be a multiple of the device's base address alignment. */
  createSubBuffer(parent: Resource, offset: number, bytes: number, access: Access): Resource {
    return memory(cl.clCreateSubBuffer(parent.handle, ACCESS_FLAGS[access], REGION, sizes([offset, bytes])));
  }

  createImage(format: ImageFormat, placement: Placement): Resource {
    const description = new BigUint64Array(DESCRIPTION_WORDS);
    description.set(sizes([IMAGE_TYPES[format.shape.length] ?? 0, ...format.shape]));
    return memory(
      cl.clCreateImage(this.handle, flags(placement), Uint32Array.from(encode(format)), description, null),
    );
  }

  supportsImage(format: ImageFormat, access: Access): boolean {
    const head = [this.handle, ACCESS_FLAGS[access], IMAGE_TYPES[format.shape.length] ?? 0] as const;
    const count = new Uint32Array(1);
    cl.clGetSupportedImageFormats(...head, 0, null, count);
    const pairs = new Uint32Array(2 * (count[0] ?? 0));
    if (pairs.length > 0) cl.clGetSupportedImageFormats(...head, pairs.length / 2, pairs, null);
    const [order, channel] = encode(format);
    return pairs.some((value, at) => at % 2 === 0 && value === order && pairs[at + 1] === channel);
  }

  createSampler({ normalized, addressing, filter }: SamplerPlan): Resource {
    const handle = cl.clCreateSampler(
      this.handle,
      Number(normalized),
      ADDRESSING[addressing],
      FILTERS[filter],
    );
    return { handle, release: () => cl.clReleaseSampler(handle) };
  }
}
