/** Nanoseconds for which a card's power, and its report of a power cap, may still be those of earlier work. */
export const SENSOR_LAG = 200e6;

/** What a device's sensors read, each as far as the device tells it. */
export interface Sensors {
  /** Of the compute units. */
  clockMHz?: number;
  maxClockMHz?: number;
  memoryClockMHz?: number;
  watts?: number;
  /** Set where `watts` was read after the case had run for long enough. Otherwise it partly shows earlier work. */
  sustained?: boolean;
  celsius?: number;
  /** What held the clock down, such as `power cap`. */
  throttled?: string[];
}

/** The one reason for throttling that comes and goes with each kernel. */
export const POWER_CAP = 'power cap';
