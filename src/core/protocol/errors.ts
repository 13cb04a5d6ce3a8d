/** A fault in what the user gave: a flag, a suite or a file. Its message is complete; it needs no stack. */
export class InputError extends Error {
  override name = 'InputError';
}

/** No OpenCL device can be used. */
export class NoDeviceError extends Error {
  override name = 'NoDeviceError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
