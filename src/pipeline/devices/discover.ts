import { createHash } from 'node:crypto';
import { messageOf, NoDeviceError } from '../../core/protocol/errors.js';
import type { DeviceAddress, ListedDevice, Probe } from '../../core/protocol/messages.js';
import { LIBRARY_VARIABLE } from '../../core/protocol/system.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { matchDevices } from '../../core/stored/select-device.js';
import { isPocl, onlyDriver, registeredDrivers } from './drivers.js';
import { poclCache } from './pocl-cache.js';
import { keepSpare, takeWorker } from './spare-worker.js';

/** A cold GPU driver can take many seconds to start. */
export const STARTUP = { timeout: 30e9, phase: 'start-up' } as const;

/** A device, and how a worker reaches it. */
export interface FoundDevice {
  facts: DeviceFacts;
  address: DeviceAddress;
  environment: NodeJS.ProcessEnv;
  /** Set where it is in another machine than this one, to that machine's `machineId`. */
  machine?: string;
}

export interface Survey {
  devices: FoundDevice[];
  /** Why the OpenCL library did not load, if it did not. */
  noLoader?: string;
  /** What went wrong with platforms that could not be used. */
  problems: string[];
}

interface ProbeResult extends Omit<Probe, 'devices'> {
  devices: (ListedDevice & { environment: NodeJS.ProcessEnv })[];
}

async function probe(environment: NodeJS.ProcessEnv): Promise<ProbeResult> {
  const worker = takeWorker(environment);
  try {
    const found = await worker.ask('probe', null, STARTUP);
    // A platform that failed may have left the process in any state.
    if (found.problems.length === 0 && found.devices.length > 0) keepSpare(worker, environment);
    else await worker.kill();
    return { ...found, devices: found.devices.map((device) => ({ ...device, environment })) };
  } catch (error) {
    await worker.kill();
    throw new Error(`${messageOf(error)}\n${await worker.takeOutput()}`.trim());
  }
}

function lost(what: string, error: unknown): ProbeResult {
  return { devices: [], problems: [`${what} cannot be used: ${messageOf(error)}`] };
}

/**
 * The loader starts all drivers in one process. If that crashes or hangs, each driver is tried in a process
 * of its own.
 */
async function probeEachDriver(error: unknown): Promise<ProbeResult[]> {
  const drivers = registeredDrivers();
  if (drivers.length === 0) return [lost('OpenCL', error)];
  return Promise.all(
    drivers.map((driver) =>
      probe(onlyDriver(driver)).catch((own) => lost(`the driver ${driver.library} (${driver.from})`, own)),
    ),
  );
}

/**
 * Gives each device an id made from its names, so that it does not depend on the order of the list. Only
 * identical devices are numbered by order.
 */
function identify(devices: ProbeResult['devices']): FoundDevice[] {
  const seen = new Map<string, number>();
  return devices.map(({ facts, address, environment }) => {
    const slug =
      facts.name
        .toLowerCase()
        .replace(/\((r|tm)\)/g, '')
        .match(/[a-z0-9]+/g)
        ?.slice(0, 5)
        .join('-') ?? facts.type;
    const stem = `${slug}-${createHash('sha256').update(`${facts.platform}\n${facts.vendor}\n${facts.name}`).digest('hex').slice(0, 4)}`;
    const ordinal = (seen.get(stem) ?? 0) + 1;
    seen.set(stem, ordinal);
    return { facts: { id: ordinal === 1 ? stem : `${stem}.${ordinal}`, ...facts }, address, environment };
  });
}

/** The calls to OpenCL pass handles and sizes as 64 bits. */
export const NARROW_ARCHITECTURES = ['arm', 'ia32', 'mips', 'mipsel', 'ppc', 's390'];

export async function surveyDevices(environment?: NodeJS.ProcessEnv): Promise<Survey> {
  if (NARROW_ARCHITECTURES.includes(process.arch))
    throw new NoDeviceError(
      `this is a 32-bit Node (${process.arch}), and devices can be used only from a 64-bit one\n  hint: install the 64-bit build of Node`,
    );
  const probes = await probe(environment ?? {}).then(
    (all) => [all],
    (error) => (environment ? [lost('it', error)] : probeEachDriver(error)),
  );
  const { fault } = poclCache();
  const ofPocl = fault && !environment && registeredDrivers().some(isPocl) ? [fault] : [];
  return {
    devices: identify(probes.flatMap(({ devices }) => devices)),
    noLoader: probes[0]?.noLoader,
    problems: [...probes.flatMap(({ problems }) => problems), ...ofPocl],
  };
}

export function loaderFault(): string {
  const named = process.env[LIBRARY_VARIABLE];
  return named
    ? `${LIBRARY_VARIABLE} names ${named}, which does not load as an OpenCL library`
    : 'the OpenCL loader is not installed';
}

/** `on` names the machine, where there are several. */
export function noDevice({ noLoader, problems }: Survey, on?: string): NoDeviceError {
  const cause = noLoader && !on ? loaderFault() : 'no OpenCL device was found';
  return new NoDeviceError(
    [
      on ? `${on}: ${cause}` : cause,
      ...problems.map((problem) => `  ${problem}`),
      `  hint: \`bench doctor${on ? ` --on ${on}` : ''}\` says why, and how to get one`,
    ].join('\n'),
  );
}

/** The devices that any of the selectors match; all of them if there is no selector. */
export function selectDevices(survey: Survey, selectors: string[] = []): FoundDevice[] {
  const { devices } = survey;
  if (devices.length === 0) throw noDevice(survey);
  const chosen = selectors.flatMap((selector) => {
    const matches = matchDevices(
      devices.map(({ facts }) => facts),
      selector,
      'run',
    );
    if (matches.length > 0) return matches;
    const list = devices.map(
      ({ facts }) => `  ${facts.id}: ${facts.name} (${facts.type}, ${facts.platform})`,
    );
    throw new NoDeviceError([`no device matches \`${selector}\`; there are:`, ...list].join('\n'));
  });
  return devices.filter((device) => selectors.length === 0 || chosen.includes(device.facts));
}
