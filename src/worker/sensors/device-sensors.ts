import type { DeviceFacts } from '../../core/stored/device.js';
import { SENSOR_LAG, type Sensors } from '../../core/stored/sensors.js';
import { coresOf } from '../opencl/affinity.js';
import { Card, type CardAddress } from '../opencl/nvml.js';
import { Board } from './board.js';
import { type Chip, findSensors } from './sysfs.js';

function chipOf({ type, unifiedMemory }: DeviceFacts, pci: string | undefined): Chip | undefined {
  if (type === 'cpu') return { cores: coresOf(process.pid) };
  if (pci) return { pci };
  return type === 'gpu' && unifiedMemory ? 'built-in GPU' : undefined;
}

function boardOf(facts: DeviceFacts, pci: string | undefined): Board | undefined {
  const chip = ['linux', 'android'].includes(process.platform) ? chipOf(facts, pci) : undefined;
  return chip && new Board(findSensors(process.env.BENCH_SYSFS || '/sys', chip));
}

/** The sensors of a session's device: NVML's, or else Linux's. NVML starts on another thread, and nothing waits for it unasked. */
export class DeviceSensors {
  /** Absent for a device that is not NVIDIA's. */
  readonly address: CardAddress | undefined;
  #opening: Promise<Card | undefined> | undefined;
  #source: Card | Board | undefined;
  #latest: { time: number; reading?: Sensors } | undefined;

  constructor(facts: DeviceFacts, address: CardAddress | undefined, pci: string | undefined) {
    this.address = address;
    if (!address) this.#source = boardOf(facts, pci);
  }

  /** Nothing without NVML. */
  open(): Promise<Card | undefined> {
    this.#opening ??= Promise.resolve(this.address && Card.open(this.address)).then(
      (card) => {
        this.#source ??= card;
        return card;
      },
      () => undefined,
    );
    return this.#opening;
  }

  /** A card gives nothing until it is open. A reading takes about 3 ms, so rounds that follow each other closely share one. */
  read(): Sensors | undefined {
    const time = performance.now();
    if (this.#source && (time - (this.#latest?.time ?? -Infinity)) * 1e6 >= SENSOR_LAG)
      this.#latest = { time, reading: this.#source.read() };
    return this.#latest?.reading;
  }
}
