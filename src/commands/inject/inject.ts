// `bench inject`: runs a program with a captured suite's edits in place of its own kernels.

import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../core/protocol/errors.js';
import { temporaryFolder } from '../../core/protocol/temporary.js';
import { describeParameters } from '../../core/stored/identity.js';
import type { Search } from '../../core/stored/results.js';
import { DeviceWorker } from '../../pipeline/devices/device-worker.js';
import { type FoundDevice, selectDevices, surveyDevices } from '../../pipeline/devices/discover.js';
import { WorkerExecutor } from '../../pipeline/execute/executor.js';
import { type Task, taskFor } from '../../pipeline/execute/task.js';
import { listCases, makePlan, requirePermission, type Selection } from '../../pipeline/plan/plan.js';
import { readResults } from '../../pipeline/results/read.js';
import { loadSuites } from '../../pipeline/suite/load.js';
import { SUITE_FILE } from '../capture/folder.js';
import { launchesIn, type Origins, readOrigins, signatureOf, whichLaunch } from '../capture/origins.js';
import { DESCRIBING } from '../init/signatures.js';
import type { Entry } from '../preload/log.js';
import { type Ending, observe } from '../preload/observe.js';
import { readRecording, timesByShape } from '../preload/recording.js';
import { type Edit, editsIn, encodeChanges, type Pair, pairsOf, refuse } from './edits.js';

export interface InjectOptions extends Pick<Selection, 'set' | 'filter'> {
  /** The results of a search, whose winners are to be used. */
  from?: string;
  /** Where to check the edits. Default: the device of the capture. */
  device?: string;
}

export interface Injected {
  name: string;
  /** Why it did not run in the program. */
  missed?: string;
  launches: number;
  /** A usual launch in nanoseconds. An edit that fails has no time, and launches of other shapes no captured one. */
  captured?: number;
  time?: number;
  /** How it fails the suite's checks. */
  wrong?: string;
  /** How many launches kept the program's work-group size, since the new one does not divide them. */
  misfits: number;
  refused: number;
  /** Why the suite's checks may not vouch for it. */
  doubt?: string;
}

interface Checked extends Edit {
  wrong?: string;
}

/** The mean over these launches, were each to take the time of its shape. */
function usualTime(launches: Entry[], times: Record<number, number>): number | undefined {
  return (
    launches.reduce((total, { amount }) => total + (times[amount] ?? Number.NaN), 0) / launches.length ||
    undefined
  );
}

function winnerOf(benchmark: string, device: FoundDevice, all: Search[]): Selection['set'] {
  const searches = all.filter((each) => each.benchmark === benchmark);
  const { winners: [winner = {}] = [] } =
    searches.find((each) => each.device === device.facts.id) ?? searches[0] ?? {};
  const { launch: _launch, varied: _varied, ...setting } = winner;
  return Object.fromEntries(Object.entries(setting).map(([name, value]) => [name, [String(value)]]));
}

/** The cases of each benchmark at its one setting. */
function tasksOf(
  suite: string,
  device: FoundDevice,
  origins: Origins,
  options: InjectOptions,
): [Task, Pair[]][] {
  const { set, filter, from } = options;
  const loaded = loadSuites([suite]);
  const chosen = makePlan(loaded, { set, filter });
  requirePermission(chosen, false);
  const searches = (from && readResults(from).searches) || [];
  if (from && !searches.some(({ winners }) => winners.length > 0))
    throw new InputError(`--from ${from}: these results have no winner of a search`);
  return chosen.spaces.flatMap(({ benchmark: { name } }) => {
    if (!origins.benchmarks[name]) return [];
    const plan = makePlan(loaded, { set: { ...winnerOf(name, device, searches), ...set }, filter: [name] });
    const cases = listCases(plan);
    if (new Set(cases.map(whichLaunch)).size < cases.length)
      throw new InputError(
        `\`${name}\` has several settings, and a program runs with one\n  hint: choose it with --set, or name a search with --from`,
      );
    return cases.map((each): [Task, Pair[]] => {
      const task = taskFor(each, plan, device.facts);
      if ('status' in task) return refuse(name, task.message);
      return [task, pairsOf(name, launchesIn(task.job), whichLaunch(each), origins)];
    });
  });
}

/** Refuses an edit that the program could not call. One that now requires a size of work-group gets it. */
async function described(edit: Edit, { kernels }: Origins, compiler: DeviceWorker): Promise<Edit> {
  const { label, name, signature } = kernels[edit.id] as Origins['kernels'][string];
  const ask = { program: edit.program, structs: new Map(), chosen: [name] };
  const all = await (await compiler.open()).ask('describe', ask, DESCRIBING);
  if (!Array.isArray(all)) return refuse(label, all.message);
  const { parameters, requiredGroup } =
    all.find((each) => each.name === name) ?? refuse(label, 'the source no longer has it');
  if (parameters && signatureOf(parameters) !== signature)
    refuse(
      label,
      `its parameters are now (${signatureOf(parameters)}), and the program passes (${signature})`,
    );
  return requiredGroup ? { ...edit, local: requiredGroup } : edit;
}

/** A wrong result is the user's to see in the program, and any other failure could harm it. */
async function checkedEdits(
  suite: string,
  device: FoundDevice,
  origins: Origins,
  options: InjectOptions,
): Promise<Checked[]> {
  const tasks = tasksOf(suite, device, origins, options);
  const [compiler, executor] = [new DeviceWorker(device), new WorkerExecutor(device)];
  try {
    const edits: Checked[] = [];
    for (const edit of editsIn(
      tasks.flatMap(([, pairs]) => pairs),
      origins,
    ))
      edits.push(await described(edit, origins, compiler));
    for (const [{ job, record, settings }, pairs] of tasks) {
      const own = edits.filter(({ id, wrong }) => !wrong && pairs.some((pair) => pair.id === id));
      if (own.length === 0) continue;
      const outcome = await executor.run(job, { seed: 0, validate: true }, settings.timeout);
      if (outcome.status === 'ok' || outcome.status === 'restart') continue;
      if (outcome.status !== 'invalid' || !outcome.checks) refuse(record.benchmark, outcome.message);
      const where = describeParameters(record.parameters);
      for (const edit of own) edit.wrong = `${where && `with ${where}, `}${outcome.message.split('\n')[0]}`;
    }
    return edits;
  } finally {
    await Promise.all([compiler.close(), executor.close()]);
  }
}

/** `path` is a captured folder, or a suite in one. */
export async function inject(
  path: string,
  command: string[],
  options: InjectOptions,
): Promise<{ ending: Ending; kernels: Injected[] }> {
  const suite = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, SUITE_FILE) : path;
  const origins = readOrigins(dirname(suite));
  const devices = selectDevices(await surveyDevices(), options.device === undefined ? [] : [options.device]);
  const device = devices.find(({ facts }) => facts.name === origins.device) ?? (devices[0] as FoundDevice);
  const edits = await checkedEdits(suite, device, origins, options);
  const folder = temporaryFolder('bench-inject-');
  try {
    mkdirSync(join(folder.path, 'inject'));
    for (const edit of edits) {
      const parts = { cl: edit.program.source, options: edit.program.options, changes: encodeChanges(edit) };
      for (const [ending, contents] of Object.entries(parts))
        writeFileSync(join(folder.path, 'inject', `${edit.id}.${ending}`), contents);
    }
    const ending = await observe(command, { mode: 'inject', recording: folder.path });
    const launched = readRecording(folder.path).kernels;
    const kernels = edits.map(({ id, wrong }): Injected => {
      const { label, name, times, doubt } = origins.kernels[id] as Origins['kernels'][string];
      const {
        launches = [],
        misfits = 0,
        refused = 0,
        replaced,
      } = launched.find((each) => each.id === id) ?? {};
      const stranger = launched.some((each) => each.name === name && !origins.kernels[each.id]);
      const absent = stranger
        ? "the program's source or options for it no longer match the captured ones"
        : 'the program did not launch it';
      const missed = replaced
        ? undefined
        : replaced === false
          ? "it does not build on the program's device"
          : absent;
      return {
        name: label,
        missed,
        launches: launches.length,
        captured: usualTime(launches, times),
        time: wrong || refused > 0 ? undefined : usualTime(launches, timesByShape(launches)),
        refused,
        doubt,
        wrong,
        misfits,
      };
    });
    return { ending, kernels };
  } finally {
    folder.remove();
  }
}
