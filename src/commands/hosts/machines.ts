// The machines that `--on` names: this one, and hosts that are reached through ssh.

import { InputError, NoDeviceError } from '../../core/protocol/errors.js';
import { type FoundDevice, noDevice, type Survey } from '../../pipeline/devices/discover.js';
import { type Diagnosis, diagnose } from '../../pipeline/devices/doctor.js';
import { LOCAL, machineId } from '../../pipeline/devices/machine.js';
import { type Backend, WORKER_BACKEND } from '../../pipeline/execute/backend.js';
import type { RunnerOptions } from '../../pipeline/execute/runner.js';
import { Timings } from '../../pipeline/execute/timings.js';
import { RemoteExecutor } from './executor.js';
import { startAgent } from './install.js';
import { Link } from './link.js';
import { plain, Ssh } from './ssh.js';

/** ssh may put a name into the shell command of a proxy, so it must hold nothing that a shell acts on. */
const HOST_NAME = /^[\p{L}\p{N}_:][\p{L}\p{N}_.@:%/+[\]-]*$/u;

export interface Machine {
  survey: Survey;
  diagnose(): Promise<Diagnosis[]>;
  open: Backend['open'];
}

/** Each machine by its name, or why it cannot be used. */
export type Machines = Map<string, Machine | NoDeviceError>;

export type ReachOptions = Pick<RunnerOptions, 'backend' | 'signal' | 'timings' | 'onProblem'>;

async function here({ backend = WORKER_BACKEND }: ReachOptions): Promise<Machine> {
  const survey = await backend.discover();
  return { survey, diagnose: () => diagnose(survey), open: (...args) => backend.open(...args) };
}

async function there(ssh: Ssh, chatter: string, { onProblem }: ReachOptions): Promise<Machine> {
  const { host: name } = ssh;
  if (chatter)
    onProblem?.(`${name}: its login script prints text, which is ignored: ${plain(chatter).split('\n')[0]}`);
  await startAgent(ssh);
  const link = new Link(ssh);
  const answered = <T>(answer: T | undefined): T => {
    if (answer === undefined) throw new NoDeviceError(link.lost.reason);
    return answer;
  };
  const { survey, host, machine } = answered(await link.ask('survey', null));
  const devices = survey.devices.map(
    (device): FoundDevice => ({
      ...device,
      facts: { ...device.facts, id: `${device.facts.id}@${name}`, host: { ...host, name } },
      machine: machine === machineId() ? undefined : machine,
    }),
  );
  return {
    survey: { ...survey, devices },
    diagnose: async () => answered(await link.ask('diagnose', survey)),
    open: (device, timings = new Timings(), files = () => []) =>
      new RemoteExecutor(link, device, timings, files),
  };
}

/** All their devices, and a message for each machine that has none. */
export function surveyOf(machines: Machines): Survey & { faults: string[] } {
  const all: Survey & { faults: string[] } = { devices: [], problems: [], faults: [] };
  for (const [name, machine] of machines) {
    if (machine instanceof NoDeviceError) all.faults.push(machine.message);
    else if (machine.survey.devices.length === 0) all.faults.push(noDevice(machine.survey, name).message);
    else {
      all.devices.push(...machine.survey.devices);
      all.problems.push(...machine.survey.problems.map((problem) => `${name}: ${problem}`));
    }
  }
  return all;
}

function asFault(error: unknown): NoDeviceError {
  if (error instanceof NoDeviceError) return error;
  throw error;
}

/** Keeps the machines open for the length of `work`, or until an abort. Nothing runs on them afterwards. */
export async function withMachines<T>(
  names: string[],
  options: ReachOptions,
  work: (machines: Machines) => Promise<T>,
): Promise<T> {
  const odd = names.find((name) => !HOST_NAME.test(name));
  if (odd !== undefined)
    throw new InputError(
      `--on ${JSON.stringify(odd)} is not a host's name\n  hint: write it as for ssh, such as rock5 or me@gpu-box, and give each host an --on of its own`,
    );
  const { signal, timings = new Timings() } = options;
  const connections: Ssh[] = [];
  const close = (): Promise<unknown> => Promise.all(connections.map((ssh) => ssh.close()));
  signal?.addEventListener('abort', close);
  try {
    const reached: Promise<[string, Machine | NoDeviceError]>[] = [];
    timings.prompting = true;
    for (const name of new Set(names)) {
      const ssh = name === LOCAL ? undefined : new Ssh(name);
      const login = ssh?.login(options.onProblem);
      const machine = ssh && login ? login.then((chatter) => there(ssh, chatter, options)) : here(options);
      if (ssh) connections.push(ssh);
      reached.push(machine.catch(asFault).then((outcome) => [name, outcome]));
      // ssh may ask for a password at the terminal, which has room for one question at a time.
      if (process.stderr.isTTY) await login?.catch(() => {});
    }
    timings.prompting = false;
    return await work(new Map(await timings.during('start-up', () => Promise.all(reached))));
  } finally {
    signal?.removeEventListener('abort', close);
    await close();
  }
}
