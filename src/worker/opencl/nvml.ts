// NVIDIA's management library, for a card's sensors. Only functions that read are bound.

import { promisify } from 'node:util';
import { POWER_CAP, type Sensors } from '../../core/stored/sensors.js';
import { koffi } from './ffi.js';

const LIBRARY = process.platform === 'win32' ? 'nvml.dll' : 'libnvidia-ml.so.1';
const CLOCK = { units: 1, memory: 2 };
const CHIP_TEMPERATURE = 0;
/** A `nvmlFieldValue_t` as words: the field's id, and later its status and value. */
const FIELD = { words: 10, status: 7, value: 8, instantPower: 186 };

/** The other bits say that the card is idle, or runs at a clock that its owner chose. */
const THROTTLES: [bits: bigint, reason: string][] = [
  [0x4n, POWER_CAP],
  [0x60n, 'heat'],
  [0x80n, 'power brake'],
  [0x8n, 'hardware slowdown'],
];

const PROTOTYPES = {
  init: 'int nvmlInit_v2()',
  byUuid: 'int nvmlDeviceGetHandleByUUID(const char *uuid, void *device)',
  byPci: 'int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void *device)',
  clock: 'int nvmlDeviceGetClockInfo(void *device, int type, void *mhz)',
  maxClock: 'int nvmlDeviceGetMaxClockInfo(void *device, int type, void *mhz)',
  temperature: 'int nvmlDeviceGetTemperature(void *device, int sensor, void *celsius)',
  power: 'int nvmlDeviceGetPowerUsage(void *device, void *milliwatts)',
  fields: 'int nvmlDeviceGetFieldValues(void *device, int count, void *fields)',
  throttles: 'int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, void *bits)',
  energy: 'int nvmlDeviceGetTotalEnergyConsumption(void *device, void *millijoules)',
};

type Library = ReturnType<typeof koffi.load>;
type Functions = Partial<Record<keyof typeof PROTOTYPES, ReturnType<Library['func']>>>;

/** How NVML names a card. */
export interface CardAddress {
  uuid?: string;
  pci?: string;
}

function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** Those that this machine's library has, if it has one. */
function bind(): Functions {
  const library = orNothing(() => koffi.load(LIBRARY));
  return Object.fromEntries(
    Object.entries(PROTOTYPES).map(([name, prototype]) => [name, orNothing(() => library?.func(prototype))]),
  );
}

export class Card {
  readonly #nvml: Functions;
  readonly #handle: bigint;
  readonly #maxClockMHz: number | undefined;

  private constructor(nvml: Functions, handle: bigint, maxClockMHz: number | undefined) {
    this.#nvml = nvml;
    this.#handle = handle;
    this.#maxClockMHz = maxClockMHz;
  }

  /** Nothing without NVML, or where it has no such card. The library starts on another thread. */
  static async open({ uuid, pci }: CardAddress): Promise<Card | undefined> {
    const nvml = bind();
    const succeeds = async (name: keyof Functions, ...args: unknown[]): Promise<boolean> =>
      nvml[name] !== undefined && (await promisify(nvml[name].async)(...args)) === 0;
    if (!(await succeeds('init'))) return undefined;
    const handle = new BigUint64Array(1);
    const found =
      (uuid && (await succeeds('byUuid', uuid, handle))) || (pci && (await succeeds('byPci', pci, handle)));
    if (!found) return undefined;
    const mhz = new Uint32Array(1);
    const hasClock = await succeeds('maxClock', handle[0], CLOCK.units, mhz);
    return new Card(nvml, handle[0] as bigint, hasClock ? mhz[0] : undefined);
  }

  #ask<T>(name: keyof Functions, answer: T, ...args: number[]): T | undefined {
    return this.#nvml[name]?.(this.#handle, ...args, answer) === 0 ? answer : undefined;
  }

  #number(name: keyof Functions, ...args: number[]): number | undefined {
    return this.#ask(name, new Uint32Array(1), ...args)?.[0];
  }

  /** On recent cards the plain reading is the mean of a whole second, which is longer than most rounds. */
  watts(): number | undefined {
    const field = new Uint32Array(FIELD.words);
    field[0] = FIELD.instantPower;
    const milliwatts =
      this.#ask('fields', field, 1)?.[FIELD.status] === 0 ? field[FIELD.value] : this.#number('power');
    return milliwatts && milliwatts / 1000;
  }

  /** Those that change soonest once the card is idle come first. */
  read(): Sensors {
    const clockMHz = this.#number('clock', CLOCK.units);
    const bits = this.#ask('throttles', new BigUint64Array(1))?.[0] ?? 0n;
    const throttled = THROTTLES.filter(([mask]) => bits & mask).map(([, reason]) => reason);

    return {
      clockMHz,
      maxClockMHz: this.#maxClockMHz,
      memoryClockMHz: this.#number('clock', CLOCK.memory),
      watts: this.watts(),
      celsius: this.#number('temperature', CHIP_TEMPERATURE),
      throttled: throttled.length > 0 ? throttled : undefined,
    };
  }

  /** All that the card has used since its driver was loaded. The counter moves about ten times a second. */
  joules(): number | undefined {
    const millijoules = this.#ask('energy', new BigUint64Array(1))?.[0];
    return millijoules === undefined ? undefined : Number(millijoules) / 1000;
  }
}
