import { InputError } from '../../protocol/errors.js';
import { caseKey } from '../../stored/identity.js';
import type { CaseResult, Device, Parameters, Results, RunRecord, Search } from '../../stored/results.js';
import { matchDevices } from '../../stored/select-device.js';
import { noiseOf } from './doubts.js';
import { benchmarkKey } from './group.js';
import { bestLimits } from './limits.js';

/** What the file that a benchmark's cases came from says of them. */
export interface Source {
  origin: string;
  run?: RunRecord;
  baseline?: Parameters;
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

function continues(column: Column, part: Column): boolean {
  return (
    isSameDriver(column.device, part.device) &&
    column.label === part.label &&
    ![...part.cases.keys()].some((key) => column.cases.has(key))
  );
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
  return new Map(cases.map(benchmarkKey).map((key) => [key, { origin, run, baseline: baselines.get(key) }]));
}

/** Files of one device share a column unless their labels or drivers differ, or they repeat a case. */
export function columnsOf(files: Results[], labels: string[] = [], origins: string[] = []): Column[] {
  const columns: Column[] = [];
  for (const [index, file] of files.entries()) {
    const origin = origins[index] ?? `run ${index + 1}`;
    for (const device of file.devices) {
      const cases = file.cases.filter((result) => result.device === device.id);
      if (cases.length === 0) continue;
      const part: Column = {
        name: '',
        device,
        label: labels[index] || file.run?.label || undefined,
        origin,
        cases: new Map(cases.map((result) => [caseKey(result), result])),
        sources: sourcesOf(file, origin, cases),
        searches: file.searches?.filter((search) => search.device === device.id) ?? [],
      };
      const earlier = columns.find((column) => continues(column, part));
      if (earlier) {
        for (const [key, result] of part.cases) earlier.cases.set(key, result);
        for (const [key, source] of part.sources) earlier.sources.set(key, source);
        earlier.searches.push(...part.searches);
      } else columns.push(part);
    }
  }
  // A run from before the probe stands under the same roof as the device's later runs.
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
