export type DeviceType = 'gpu' | 'cpu' | 'accelerator' | 'custom';

export interface Host {
  name: string;
  os: string;
  cpu: string;
  node: string;
}

/** What every stored result says of its device. */
export interface DeviceIdentity {
  /** Stable from run to run, and across driver updates. */
  id: string;
  name: string;
  platform: string;
  type: DeviceType;
  driver: string;
  /** Set where it was reached with `--on`. The name is the one given there, and the id ends in `@` and that name. */
  host?: Host;
}

/** What the driver reports of a device. Sizes are in bytes. */
export interface DeviceProperties {
  vendor: string;
  version: string;
  profile: string;
  computeUnits: number;
  clockMHz: number;
  /** The width of the processor's vectors. */
  vectorBytes?: number;
  globalMemory: number;
  maxAlloc: number;
  localMemory: number;
  constantMemory: number;
  /** As reported; some drivers give a small part of the real size. */
  cacheSize: number;
  maxWorkGroupSize: number;
  maxWorkItemSizes: number[];
  /** Whether the device and the host use the same physical memory. */
  unifiedMemory: boolean;
  doubles: boolean;
  images: boolean;
  maxImage2d: number[];
  maxImage3d: number[];
  /** Of event timestamps, in nanoseconds. */
  timerResolution: number;
  extensions: string[];
  /** The sizes that a sub-group can have, where the device has sub-groups. */
  subGroupSizes?: number[];
  /** Under NVIDIA's own driver, such as 8.6. */
  computeCapability?: number;
  /** Under NVIDIA's own driver: how many work-items run in step. */
  warpSize?: number;
}

export interface DeviceFacts extends DeviceIdentity, DeviceProperties {}

/** What an empty kernel was measured to cost, in nanoseconds. */
export interface LaunchFloor {
  /** The length of its event. */
  device: number;
  /** Its enqueue and wait, by the host's clock. */
  host: number;
}
