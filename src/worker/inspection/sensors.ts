import { Card, type CardAddress } from '../../opencl/nvml.js';
import type { Sensors } from '../../stored/sensors.js';

/** A card renews its readings about this often, and a reading can take longer than a small case's round. */
const FRESH_MS = 100;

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

  /** Nothing until the card is open. */
  read(): Sensors | undefined {
    const time = performance.now();
    if (this.#card && time - (this.#latest?.time ?? -Infinity) > FRESH_MS)
      this.#latest = { time, reading: this.#card.read() };
    return this.#latest?.reading;
  }
}
