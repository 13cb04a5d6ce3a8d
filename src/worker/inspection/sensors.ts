import { Card, type CardAddress } from '../../opencl/nvml.js';
import { cardAddress } from '../../opencl/platform.js';
import type { Sensors } from '../../stored/sensors.js';
import type { Session } from '../session.js';

/** A card renews its readings about this often, and a reading can take longer than a small case's round. */
const FRESH_MS = 100;

/** The sensors of a session's device. */
export class DeviceSensors {
  readonly card: Card;
  readonly address: CardAddress;
  #latest: { time: number; reading: Sensors } | undefined;

  constructor(card: Card, address: CardAddress) {
    this.card = card;
    this.address = address;
  }

  read(): Sensors {
    const time = performance.now();
    if (!this.#latest || time - this.#latest.time > FRESH_MS)
      this.#latest = { time, reading: this.card.read() };
    return this.#latest.reading;
  }
}

const opened = new WeakMap<Session, Promise<DeviceSensors | undefined>>();

async function open({ context, facts }: Session): Promise<DeviceSensors | undefined> {
  const address = cardAddress(context.device, facts);
  const card = address && (await Card.open(address));
  return card && new DeviceSensors(card, address);
}

/** The first call starts NVML on another thread. Wait for it before anything is timed. */
export function sensorsOf(session: Session): Promise<DeviceSensors | undefined> {
  const sensors = opened.get(session) ?? open(session).catch(() => undefined);
  opened.set(session, sensors);
  return sensors;
}
