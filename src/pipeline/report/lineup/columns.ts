import { InputError } from '../../../core/protocol/errors.js';
import { caseKey } from '../../../core/stored/identity.js';
import type {
  CaseResult,
  Device,
  Parameters,
  Results,
  RunRecord,
  Search,
} from '../../../core/stored/results.js';
import { matchDevices } from '../../../core/stored/select-device.js';
import { type Group, groupBy } from '../../results/group-by.js';
import { noiseOf } from './doubts.js';
import { benchmarkKey } from './group.js';
import { bestLimits } from './limits.js';
import { type Part, runsAmong } from './runs.js';

/** What the file that a benchmark's cases came from says of them. */
export interface Source {
  origin: string;
  run?: RunRecord;
  baseline?: Parameters;
  /** The benchmark's own suite. */
  suite: string;
}

/** What a report sets side by side: a device, or one of several runs of a device. */
export interface Column {
  /** Short, and unique in the report. */
  name: string;
  device: Device;
  /** As the user gave it, by flag or in the results. */
  label?: string;
  /** Where the first of its results came from. */
  origin: string;
  /** By `caseKey`, in the order of the results. */
  cases: Map<string, CaseResult>;
  /** By `benchmarkKey`. */
  sources: Map<string, Source>;
  searches: Search[];
  /** Set where most of its figures are noisy: their share. */
  noise?: string;
}

/** Without the trade marks and clock rate that CPU names carry. */
export function shortName({ name }: Device): string {
  return name.replace(/\((R|TM)\)|( CPU)? @ [\d.]+ ?GHz/gi, '').trim();
}

function isSameDriver(a: Device, b: Device): boolean {
  return a.id === b.id && a.driver === b.driver;
}

/** The names that a column could go by, plainest first. */
function namesOf(column: Column, columns: Column[]): string[] {
  const { device, label, origin } = column;
  const name = shortName(device);
  const ofDevice = [name, `${name} (${device.platform})`, device.id];
  const repeated = columns.some((other) => other !== column && other.device.id === device.id);
  if (label === undefined && !repeated) return ofDevice;
  const run = label ?? origin;
  const alone = label !== undefined || columns.every((other) => other.device.id === device.id);
  return [...(alone ? [run] : []), ...ofDevice.map((text) => `${text} (${run})`)];
}

function named(columns: Column[]): Column[] {
  const choices = columns.map((column) => namesOf(column, columns));
  return columns.map((column, index) => {
    const own = choices[index] ?? [];
    const free = own.find((name) => !choices.some((other) => other !== own && other.includes(name)));
    return { ...column, name: free ?? `${own[0]} #${index + 1}` };
  });
}

function sourcesOf(
  { run, benchmarks = [] }: Results,
  origin: string,
  cases: CaseResult[],
): Map<string, Source> {
  const baselines = new Map(benchmarks.map((each) => [benchmarkKey(each), each.baseline]));
  return new Map(
    cases.map((each) => {
      const key = benchmarkKey(each);
      return [key, { origin, run, suite: each.suite, baseline: baselines.get(key) }];
    }),
  );
}

/** What one file has of one device, as a column of its own. */
function partsOf(file: Results, label: string | undefined, origin: string): (Part & { column: Column })[] {
  return file.devices.flatMap((device) => {
    const cases = file.cases.filter((result) => result.device === device.id);
    if (cases.length === 0) return [];
    const column: Column = {
      name: '',
      device,
      label: label || file.run?.label || undefined,
      origin,
      cases: new Map(cases.map((result) => [caseKey(result), result])),
      sources: sourcesOf(file, origin, cases),
      searches: file.searches?.filter((search) => search.device === device.id) ?? [],
    };
    return {
      column,
      run: file.run,
      suites: new Map([...column.cases].map(([key, { suite }]) => [key, suite])),
    };
  });
}

function joined(parts: Group<Column>): Column {
  return {
    ...parts[0],
    cases: new Map(parts.flatMap(({ cases }) => [...cases])),
    sources: new Map(parts.flatMap(({ sources }) => [...sources])),
    searches: parts.flatMap(({ searches }) => searches),
  };
}

/** Files of one device, driver and label share a column where they are parts of one run. */
export function columnsOf(files: Results[], labels: string[] = [], origins: string[] = []): Column[] {
  const parts = files.flatMap((file, at) => partsOf(file, labels[at], origins[at] ?? `run ${at + 1}`));
  const runs = groupBy(parts, ({ column: { device, label } }) =>
    JSON.stringify([device.id, device.driver, label]),
  ).flatMap(runsAmong);
  const runOf = new Map(runs.flatMap((run) => run.map(({ column }) => [column, run])));
  const columns = groupBy(
    parts.map(({ column }) => column),
    (column) => runOf.get(column),
  ).map(joined);
  // Only `bench explain` measures a device's limits, so all runs of one device and driver share the best ones.
  const limitsFor = ({ device }: Column): Device['limits'] =>
    files
      .flatMap(({ devices }) => devices.filter((each) => isSameDriver(each, device)))
      .map(({ limits }) => limits)
      .reduce(bestLimits);
  return named(columns).map((column) => ({
    ...column,
    device: { ...column.device, limits: limitsFor(column) },
    noise: noiseOf([...column.cases.values()]),
  }));
}

/** The column that `wanted` names, or the first. */
export function findBaseline(columns: Column[], wanted: string | undefined): Column | undefined {
  if (wanted === undefined) return columns[0];
  // Part of a column's name selects it too, so that name is matched as if it were the device's.
  const devices = columns.map((column) => ({
    ...column.device,
    name: `${column.device.name}\n${column.name}`,
    column,
  }));
  const matches = [
    columns.filter(({ name }) => name === wanted),
    columns.filter(({ label, origin, device }) => [label, origin, device.id].includes(wanted)),
    matchDevices(devices, wanted, 'look up').map(({ column }) => column),
  ];
  const [found, ...others] = matches.find((list) => list.length > 0) ?? [];
  if (found && others.length === 0) return found;
  throw new InputError(
    `the baseline \`${wanted}\` matches ${found ? 'more than one' : 'none'} of these:` +
      columns.map(({ name, device }) => `\n    ${name}  (${device.id})`).join(''),
  );
}
