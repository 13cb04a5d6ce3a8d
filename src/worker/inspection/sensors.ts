import { SENSOR_LAG, type Sensors } from '../../core/stored/sensors.js';
import { Card, type CardAddress } from '../opencl/nvml.js';

/** The sensors of a session's device. NVML starts on another thread, and nothing waits for it unasked. */
export class DeviceSensors {
  /** Absent for a device that is not NVIDIA's. */
  readonly address: CardAddress | undefined;
  #opening: Promise<Card | undefined> | undefined;
  #card: Card | undefined;
  #latest: { time: number; reading: Sensors } | undefined;

  constructor(address: CardAddress | undefined) {
    this.address = address;
  }

  /** Nothing without NVML. */
  open(): Promise<Card | undefined> {
    this.#opening ??= Promise.resolve(this.address && Card.open(this.address)).then(
      (card) => (this.#card = card),
      () => undefined,
    );
    return this.#opening;
  }

  /** Nothing until the card is open. A reading takes about 3 ms, so rounds that follow each other closely share one. */
  read(): Sensors | undefined {
    const time = performance.now();
    if (this.#card && (time - (this.#latest?.time ?? -Infinity)) * 1e6 >= SENSOR_LAG)
      this.#latest = { time, reading: this.#card.read() };
    return this.#latest?.reading;
  }
}
