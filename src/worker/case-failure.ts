import type { Failure } from '../core/protocol/messages.js';

/** Ends a case without figures. */
export class CaseFailure extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

/** For a case that this device, or the kernel as built for it, cannot run. */
export function skip(message: string): never {
  throw new CaseFailure({ status: 'skipped', message });
}
