// The devices that a call measures on, and how to keep them open between calls.

import { withHosts } from '../commands/hosts/backend.js';
import { InputError } from '../core/protocol/errors.js';
import type { Device } from '../core/stored/results.js';
import { selectDevices } from '../pipeline/devices/discover.js';
import { type Backend, WORKER_BACKEND } from '../pipeline/execute/backend.js';
import { keptOpen } from '../pipeline/execute/kept-open.js';
import { checkOptions, listOf, RULES } from './options.js';

/** Keeps this machine's devices open for the calls that are given it, which take turns. */
export interface Session {
  /** Waits for those calls, and closes the devices. Until then the program does not end. */
  close(): Promise<void>;
}

export interface DeviceOptions {
  /** Hosts as ssh knows them, and `local` for this machine. If one is lost, `run.complete` is false. Default: `local`. */
  on?: readonly string[];
  /** Each is `gpu`, `cpu`, an id, or part of a device's or platform's name. Default: all devices. */
  devices?: readonly string[];
  session?: Session;
  /** Ends the work at once. It then resolves with the cases so far, and `run.complete` is false. A call that still waits for its turn in a session rejects. */
  signal?: AbortSignal;
}

/** @internal */
export const DEVICE_RULES = {
  on: RULES.texts,
  devices: RULES.texts,
  session: RULES.object,
  signal: RULES.signal,
};

const sessions = new WeakMap<Session, { backend: Backend; latest: Promise<unknown>; calls: number }>();

export function open(): Session {
  const state = { backend: keptOpen(), latest: Promise.resolve(), calls: 0 };
  const session = {
    close(): Promise<void> {
      sessions.delete(session);
      return state.latest.then(state.backend.close);
    },
  };
  sessions.set(session, state);
  return session;
}

/** @internal Calls `work` with the session's backend, once the session's earlier calls have ended. */
export async function inSession<T>(
  { session, signal }: DeviceOptions,
  work: (backend?: Backend) => Promise<T>,
): Promise<T> {
  if (!session) return work();
  const state = sessions.get(session);
  if (!state) throw new InputError('`session` must be what `open` returns, and not yet closed');
  const { latest, backend } = state;
  if (state.calls > 0) signal?.throwIfAborted();
  state.calls++;
  const result = new Promise((resolve, reject) => {
    const leave = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', leave);
    void latest.then(() => resolve(signal?.removeEventListener('abort', leave)));
  })
    .then(() => work(backend))
    .finally(() => state.calls--);
  state.latest = Promise.allSettled([latest, result]);
  return result;
}

/** @internal */
export function onDevices<T>(options: DeviceOptions, work: (backend?: Backend) => Promise<T>): Promise<T> {
  const { on, signal } = options;
  return inSession(options, (backend) => withHosts({ on: listOf(on), signal, backend }, work));
}

/** Rejects with a `NoDeviceError` where there is none. */
export async function devices(options: DeviceOptions = {}): Promise<Device[]> {
  const given = checkOptions(options, DEVICE_RULES);
  const survey = await onDevices(given, (backend = WORKER_BACKEND) => backend.discover());
  return selectDevices(survey, listOf(given.devices)).map(({ facts }) => structuredClone(facts));
}
