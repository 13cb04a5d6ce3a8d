/** What a device's sensors read, each as far as the device tells it. */
export interface Sensors {
  /** Of the compute units. */
  clockMHz?: number;
  maxClockMHz?: number;
  memoryClockMHz?: number;
  watts?: number;
  celsius?: number;
  /** What held the clock down, such as `power cap`. */
  throttled?: string[];
}
