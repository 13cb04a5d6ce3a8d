import type { SamplerPlan } from '../../core/protocol/arguments.js';
import type { ElementType, ScalarName } from '../../core/protocol/element.js';
import type { Access } from '../../core/protocol/job.js';
import { cl, type Pointer, queryNumber, queryText, sizes } from './api.js';
import { hasCode } from './errors.js';
import { platformName } from './platform.js';

const DEVICE_IL_VERSION = 0x105b;
const DEVICE = {
  BASE_ADDRESS_BITS: 0x1019,
  IMAGE_BUFFER_SIZE: 0x1040,
  IMAGE_PITCH: 0x104a,
  IMAGE_BASE: 0x104b,
};
const CONTEXT_PLATFORM = 0x1084n;
const ACCESS_FLAGS: Record<Access, number> = { 'read-write': 1, write: 2, read: 4 };
const USE_HOST_PTR = 8;
const ALLOC_HOST_PTR = 16;
const REGION = 0x1220;

/** By the number of dimensions. */
const IMAGE_TYPES: Record<number, number> = { 1: 0x10f4, 2: 0x10f1, 3: 0x10f2 };
const IMAGE_1D_BUFFER = 0x10f6;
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
/** A `cl_image_desc` is nine words: the type, the three sizes, fields that stay 0, and last the buffer. */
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
  overBuffer?: boolean;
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

function imageType({ shape, overBuffer }: ImageFormat): number {
  return overBuffer && shape.length === 1 ? IMAGE_1D_BUFFER : (IMAGE_TYPES[shape.length] ?? 0);
}

/** A format's channel order and channel type, and the type of its image. */
export function imageCodes(format: ImageFormat): number[] {
  return [...encode(format), imageType(format)];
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

  /** Over memory of the host, which must outlast it. */
  createBufferAt(pointer: Pointer, bytes: number): Resource {
    return memory(cl.clCreateBuffer(this.handle, ACCESS_FLAGS['read-write'] | USE_HOST_PTR, bytes, pointer));
  }

  /** A part of a buffer, as a buffer. `offset` must be a multiple of the device's base address alignment. */
  createSubBuffer(parent: Resource, offset: number, bytes: number, access: Access): Resource {
    return memory(cl.clCreateSubBuffer(parent.handle, ACCESS_FLAGS[access], REGION, sizes([offset, bytes])));
  }

  /** 0 for what the driver does not know. */
  #number(name: keyof typeof DEVICE): number {
    try {
      return queryNumber((...tail) => cl.clGetDeviceInfo(this.device, DEVICE[name], ...tail));
    } catch (error) {
      if (hasCode(error, 'CL_INVALID_VALUE')) return 0;
      throw error;
    }
  }

  /** In bytes. */
  subBufferAlignment(): number {
    return this.#number('BASE_ADDRESS_BITS') / 8;
  }

  /** In pixels: the longest image over a buffer and, where those can have rows, what a row and their start are multiples of. */
  imagesOverBuffers(): { longest: number; rows?: { pitch: number; base: number } } {
    const [pitch, base] = [this.#number('IMAGE_PITCH'), this.#number('IMAGE_BASE') || 1];
    return { longest: this.#number('IMAGE_BUFFER_SIZE'), rows: pitch > 0 ? { pitch, base } : undefined };
  }

  createImage(format: ImageFormat, placement: Placement, over?: Resource): Resource {
    const description = new BigUint64Array(DESCRIPTION_WORDS);
    description.set(sizes([imageType(format), ...format.shape]));
    description[DESCRIPTION_WORDS - 1] = over?.handle ?? 0n;
    return memory(
      cl.clCreateImage(this.handle, flags(placement), Uint32Array.from(encode(format)), description, null),
    );
  }

  supportsImage(format: ImageFormat, access: Access): boolean {
    const head = [this.handle, ACCESS_FLAGS[access], imageType(format)] as const;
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
