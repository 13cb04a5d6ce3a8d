import type { DeviceFacts, DeviceType } from '../../core/stored/device.js';
import { cl, type Pointer, type Query, queryNumber, querySizes, queryText } from './api.js';
import { hasCode, OpenCLError } from './errors.js';
import type { CardAddress } from './nvml.js';

const PLATFORM_NAME = 0x0902;
const ALL_DEVICE_TYPES = 0xffffffff;
const TYPE_BITS: [DeviceType, number][] = [
  ['gpu', 4],
  ['cpu', 2],
  ['accelerator', 8],
];

const DEVICE = {
  TYPE: 0x1000,
  VENDOR_ID: 0x1001,
  MAX_COMPUTE_UNITS: 0x1002,
  MAX_WORK_GROUP_SIZE: 0x1004,
  MAX_WORK_ITEM_SIZES: 0x1005,
  MAX_CLOCK_FREQUENCY: 0x100c,
  NATIVE_VECTOR_WIDTH_FLOAT: 0x103a,
  MAX_MEM_ALLOC_SIZE: 0x1010,
  IMAGE2D_MAX_WIDTH: 0x1011,
  IMAGE2D_MAX_HEIGHT: 0x1012,
  IMAGE3D_MAX_WIDTH: 0x1013,
  IMAGE3D_MAX_HEIGHT: 0x1014,
  IMAGE3D_MAX_DEPTH: 0x1015,
  IMAGE_SUPPORT: 0x1016,
  GLOBAL_MEM_CACHE_SIZE: 0x101e,
  GLOBAL_MEM_SIZE: 0x101f,
  MAX_CONSTANT_BUFFER_SIZE: 0x1020,
  LOCAL_MEM_SIZE: 0x1023,
  PROFILING_TIMER_RESOLUTION: 0x1025,
  NAME: 0x102b,
  VENDOR: 0x102c,
  DRIVER_VERSION: 0x102d,
  PROFILE: 0x102e,
  VERSION: 0x102f,
  EXTENSIONS: 0x1030,
  DOUBLE_FP_CONFIG: 0x1032,
  HOST_UNIFIED_MEMORY: 0x1035,
  MAX_NUM_SUB_GROUPS: 0x105c,
  UUID_KHR: 0x106a,
  COMPUTE_CAPABILITY_MAJOR_NV: 0x4000,
  COMPUTE_CAPABILITY_MINOR_NV: 0x4001,
  WARP_SIZE_NV: 0x4003,
  WAVEFRONT_WIDTH_AMD: 0x4043,
  SUB_GROUP_SIZES_INTEL: 0x4108,
  PCI_BUS_INFO_KHR: 0x410f,
};
const NVIDIA = 0x10de;

function handles(
  list: (room: number, into: BigUint64Array | null, count: Uint32Array | null) => void,
): Pointer[] {
  const count = new Uint32Array(1);
  try {
    list(0, null, count);
  } catch (error) {
    if (hasCode(error, 'CL_PLATFORM_NOT_FOUND_KHR', 'CL_DEVICE_NOT_FOUND')) return [];
    throw error;
  }
  const found = new BigUint64Array(count[0] ?? 0);
  if (found.length > 0) list(found.length, found, null);
  return [...found];
}

export function listPlatforms(): Pointer[] {
  return handles((...tail) => cl.clGetPlatformIDs(...tail));
}

export function platformName(platform: Pointer): string {
  return queryText((...tail) => cl.clGetPlatformInfo(platform, PLATFORM_NAME, ...tail));
}

export function listDevices(platform: Pointer): Pointer[] {
  return handles((...tail) => cl.clGetDeviceIDs(platform, ALL_DEVICE_TYPES, ...tail));
}

/** They came with OpenCL 2.1. `version` is a device's. */
export function hasSubGroupQueries(version: string): boolean {
  return Number.parseFloat(version.replace('OpenCL', '')) >= 2.1;
}

export function describeDevice(platform: Pointer, device: Pointer): Omit<DeviceFacts, 'id'> {
  const query =
    (name: keyof typeof DEVICE): Query =>
    (...tail) =>
      cl.clGetDeviceInfo(device, DEVICE[name], ...tail);
  const text = (name: keyof typeof DEVICE): string => queryText(query(name));
  const number = (name: keyof typeof DEVICE): number => queryNumber(query(name));
  const type = number('TYPE');
  const extensions = text('EXTENSIONS').split(/\s+/).filter(Boolean);
  // The standard has no query for the sizes, but the most sub-groups in a work-group imply the smallest.
  const subGroupSizes = (): number[] => {
    if (extensions.includes('cl_intel_required_subgroup_size'))
      return querySizes(query('SUB_GROUP_SIZES_INTEL'));
    if (extensions.includes('cl_amd_device_attribute_query')) return [number('WAVEFRONT_WIDTH_AMD')];
    return hasSubGroupQueries(text('VERSION'))
      ? [Math.ceil(number('MAX_WORK_GROUP_SIZE') / number('MAX_NUM_SUB_GROUPS'))]
      : [];
  };
  const subGroups = extensions.some((name) => /^cl_(khr|intel)_subgroups$/.test(name))
    ? subGroupSizes().filter(Number.isFinite)
    : [];
  return {
    name: text('NAME'),
    platform: platformName(platform),
    type: TYPE_BITS.find(([, bit]) => type & bit)?.[0] ?? 'custom',
    driver: text('DRIVER_VERSION'),
    vendor: text('VENDOR'),
    version: text('VERSION'),
    profile: text('PROFILE'),
    computeUnits: number('MAX_COMPUTE_UNITS'),
    clockMHz: number('MAX_CLOCK_FREQUENCY'),
    vectorBytes: 4 * number('NATIVE_VECTOR_WIDTH_FLOAT'),
    globalMemory: number('GLOBAL_MEM_SIZE'),
    maxAlloc: number('MAX_MEM_ALLOC_SIZE'),
    localMemory: number('LOCAL_MEM_SIZE'),
    constantMemory: number('MAX_CONSTANT_BUFFER_SIZE'),
    cacheSize: number('GLOBAL_MEM_CACHE_SIZE'),
    maxWorkGroupSize: number('MAX_WORK_GROUP_SIZE'),
    maxWorkItemSizes: querySizes(query('MAX_WORK_ITEM_SIZES')),
    unifiedMemory: number('HOST_UNIFIED_MEMORY') !== 0,
    doubles: number('DOUBLE_FP_CONFIG') !== 0,
    images: number('IMAGE_SUPPORT') !== 0,
    maxImage2d: [number('IMAGE2D_MAX_WIDTH'), number('IMAGE2D_MAX_HEIGHT')],
    maxImage3d: [number('IMAGE3D_MAX_WIDTH'), number('IMAGE3D_MAX_HEIGHT'), number('IMAGE3D_MAX_DEPTH')],
    timerResolution: number('PROFILING_TIMER_RESOLUTION'),
    extensions,
    ...(subGroups.length > 0 && { subGroupSizes: subGroups }),
    // PoCL's CUDA device has the extension too, but neither the options nor the binaries of NVIDIA's compiler.
    ...(platformName(platform).startsWith('NVIDIA') &&
      extensions.includes('cl_nv_device_attribute_query') && {
        computeCapability: Number(
          `${number('COMPUTE_CAPABILITY_MAJOR_NV')}.${number('COMPUTE_CAPABILITY_MINOR_NV')}`,
        ),
        warpSize: number('WARP_SIZE_NV'),
      }),
  };
}

function bytesOf(device: Pointer, name: keyof typeof DEVICE, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  cl.clGetDeviceInfo(device, DEVICE[name], size, bytes, null);
  return bytes;
}

/** As NVML spells it. Nothing where the driver does not tell. */
export function pciAddress(device: Pointer, { extensions }: DeviceFacts): string | undefined {
  if (!extensions.includes('cl_khr_pci_bus_info')) return undefined;
  try {
    const info = bytesOf(device, 'PCI_BUS_INFO_KHR', 16);
    const [domain, bus, slot, part] = [8, 2, 2, 1].map((digits, at) =>
      info
        .readUInt32LE(4 * at)
        .toString(16)
        .padStart(digits, '0'),
    );
    return `${domain}:${bus}:${slot}.${part}`;
  } catch (error) {
    if (error instanceof OpenCLError) return undefined;
    throw error;
  }
}

/** Nothing for a device that is not NVIDIA's. */
export function cardAddress(device: Pointer, facts: DeviceFacts): CardAddress | undefined {
  if (bytesOf(device, 'VENDOR_ID', 4).readUInt32LE() !== NVIDIA) return undefined;
  const address: CardAddress = { pci: pciAddress(device, facts) };
  if (facts.extensions.includes('cl_khr_device_uuid'))
    address.uuid = bytesOf(device, 'UUID_KHR', 16)
      .toString('hex')
      .replace(/(.{8})(.{4})(.{4})(.{4})/, 'GPU-$1-$2-$3-$4-');
  return address;
}
