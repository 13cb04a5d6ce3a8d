import { createRequire } from 'node:module';
import type Picomatch from 'picomatch';
import { suggest } from '../../core/expression/fault.js';
import { InputError } from '../../core/protocol/errors.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { caseKey, describeCase, describeParameters } from '../../core/stored/identity.js';
import { Faults } from '../suite/faults.js';
import { type Files, hashOf } from '../suite/files.js';
import type { Loaded } from '../suite/load.js';
import type { Benchmark } from '../suite/model.js';
import { type BindingResult, checkBenchmark } from './bind/bind-case.js';
import { Bindings } from './bindings.js';
import { type Case, identityOf } from './case.js';
import { withEnergyMetrics } from './energy.js';
import { compileConditions } from './matrix/conditions.js';
import { applyOverrides, type Overrides } from './matrix/override.js';
import { Space } from './matrix/space.js';
import { refusePrograms } from './steps/program.js';

/** The most cases of one run. A search may choose among more. */
export const MAX_CASES = 100_000;
/** Of a space too large to run, this many cases are checked. */
const CHECKED_OF_TOO_MANY = 50;
/** After this many faulty cases, further ones have nothing new to say, and a refusal should be quick. */
const MOST_FAULTY = 200;
/** Unrolling this many steps counts as checking one more case. */
const STEPS_OF_A_CASE = 500;

export interface Selection {
  set?: Overrides;
  /** Globs on the names of benchmarks, or on `suite/benchmark`. */
  filter?: string[];
  /** Tries the cases that `requires` would skip. */
  ignoreRequires?: boolean;
  /** Adds the metrics of energy to every benchmark. */
  energy?: boolean;
}

/** Checked suites, and the cases chosen from them. */
export interface Plan {
  paths: string[];
  reload(): Loaded;
  selection: Selection;
  spaces: Space[];
  count: number;
  /** The fewest samples that its cases take on one device, as far as that is known without one. */
  leastSamples: number;
  files: Files;
  /** Equal on every machine that has the same suites, sources and selection. */
  hash: string;
  /** The same for the files among which a device's facts choose, where there are any. */
  deviceFiles?: string;
  /** The same for the headers that only the driver's own search leads to, where there are any. */
  headers?: string;
  bindings: Bindings;
  /** The benchmarks that cannot be wholly checked without a device. */
  open: Set<Benchmark>;
  /** What the suites may do, but probably do not mean. */
  warnings: string[];
}

/** Loaded late, since it would add a twentieth to the time of a plan without a filter. */
export function picomatch(): typeof Picomatch {
  return createRequire(import.meta.url)('picomatch');
}

/** The test of whether a `--filter` chooses a benchmark. */
export function matcherOf(pattern: string): (benchmark: Benchmark) => boolean {
  const glob = pattern === '' ? () => false : picomatch()(pattern, { dot: true, bash: true });
  return ({ suite, name }) => name === pattern || glob(pattern.includes('/') ? `${suite}/${name}` : name);
}

function filtered(benchmarks: Benchmark[], patterns: string[] = []): Benchmark[] {
  const matchers = patterns.map((pattern) => {
    const matches = matcherOf(pattern);
    if (benchmarks.some(matches)) return matches;
    const names = benchmarks.map(({ name }) => name);
    throw new InputError(
      `--filter ${pattern} matches no benchmark\n  hint: ${suggest(pattern, names) ?? `there are ${names.join(', ')}`}`,
    );
  });
  return benchmarks.filter(
    (benchmark) => matchers.length === 0 || matchers.some((matches) => matches(benchmark)),
  );
}

function bindInto(faults: Faults, each: Case, bindings: Bindings, device?: DeviceFacts): BindingResult {
  const result = bindings.outline(each, device);
  if (result.faults.count > 0) {
    const context = [describeParameters(identityOf(each).parameters), device && `on ${device.name}`]
      .filter(Boolean)
      .join(' ');
    faults.adopt(result.faults.diagnostics, context);
  }
  return result;
}

/** Only benchmarks that share their name and their suite's can have a case in common. */
function refuseTwins(spaces: Space[], faults: Faults): void {
  const byName = new Map<string, Space[]>();
  for (const space of spaces) {
    const key = JSON.stringify([space.benchmark.suite, space.benchmark.name]);
    byName.set(key, [...(byName.get(key) ?? []), space]);
  }
  for (const group of [...byName.values()].filter(({ length }) => length > 1)) {
    const seen = new Map<string, Benchmark>();
    for (const each of group.flatMap((space) => [...space.cases()])) {
      const identity = identityOf(each);
      const first = seen.get(caseKey(identity));
      seen.set(caseKey(identity), each.benchmark);
      if (!first) continue;
      faults.add(
        each.benchmark.at,
        `the case ${describeCase(identity)} is also in ${first.at.file}`,
        'give one of the suites another `name`',
      );
      break;
    }
  }
}

function spaceOf(benchmark: Benchmark, faults: Faults): Space[] {
  const conditions =
    benchmark.axes.every(({ rows }) => rows.length > 0) && compileConditions(benchmark, faults);
  const space = conditions ? new Space(benchmark, conditions) : undefined;
  return space && faults.attempt(() => space.census()) ? [space] : [];
}

/** Throws a `SuiteError` with every fault that can be known without a device. */
export function makePlan(
  { paths, benchmarks, files, faults: loadFaults, reload }: Loaded,
  selection: Selection = {},
): Plan {
  const faults = new Faults();
  faults.adopt(loadFaults.diagnostics);
  // A flag may name what a faulty suite failed to define, so the suite's faults come first.
  const sound = loadFaults.count === 0;
  const all = sound ? applyOverrides(benchmarks, selection.set ?? {}) : benchmarks;
  for (const benchmark of all) faults.adopt(checkBenchmark(benchmark, files).diagnostics);
  const spaces = (sound ? filtered(all, selection.filter) : all)
    .map((benchmark) => (selection.energy ? withEnergyMetrics(benchmark) : benchmark))
    .flatMap((benchmark) =>
      spaceOf(selection.ignoreRequires ? { ...benchmark, requires: [] } : benchmark, faults),
    );
  const count = spaces.reduce((total, space) => total + space.census().cases, 0);

  const bindings = new Bindings(files);
  const open = new Set<Benchmark>();
  const warnings = new Set<string>();
  let leastSamples = 0;
  for (const space of spaces) {
    let left = count > MAX_CASES ? CHECKED_OF_TOO_MANY : Infinity;
    let faulty = 0;
    faults.attempt(() => {
      for (const each of space.cases()) {
        const result = bindInto(faults, each, bindings);
        leastSamples += result.bound?.settings.iterations.min ?? 0;
        if (result.open) open.add(space.benchmark);
        for (const { message, remedy } of result.bound?.warnings ?? [])
          warnings.add(`${message}\n  hint: ${remedy}`);
        if (result.faults.count > 0) faulty += 1 + (result.steps ?? 0) / STEPS_OF_A_CASE;
        if (--left === 0 || faulty >= MOST_FAULTY) break;
      }
    });
  }
  if (count <= MAX_CASES) refuseTwins(spaces, faults);
  const [first] = spaces;
  if (first && count === 0) {
    const { where, at } = first.benchmark;
    faults.add(
      where[0]?.at ?? at,
      '`where` leaves no case',
      selection.set && 'the values after `--set` must meet it too',
    );
  }
  faults.throwIfAny();
  const hash = hashOf(
    ...files.hashesOf('named'),
    JSON.stringify([Object.entries(selection.set ?? {}).sort(), selection.filter ?? []]),
    ...(selection.ignoreRequires ? ['ignore requires'] : []),
    ...(selection.energy ? ['energy'] : []),
  );
  const hashOfAny = (hashes: string[]): string | undefined =>
    hashes.length > 0 ? hashOf(...hashes) : undefined;
  return {
    paths,
    reload,
    selection,
    spaces,
    count,
    leastSamples,
    files,
    hash,
    deviceFiles: hashOfAny(files.candidates.hashesOf('named')),
    headers: hashOfAny([files, files.candidates].flatMap((each) => each.hashesOf('reached'))),
    bindings,
    open,
    warnings: [...warnings],
  };
}

/** Throws a `SuiteError` if the plan has a `program` step, unless the user allows those. */
export function requirePermission({ spaces }: Plan, allowPrograms: boolean | undefined): void {
  if (!allowPrograms) refusePrograms(spaces.map(({ benchmark }) => benchmark));
}

/** All the cases, for a run. */
export function listCases({ spaces, count }: Plan): Case[] {
  if (count > MAX_CASES) {
    throw new InputError(
      `there are ${count} cases, and one run takes at most ${MAX_CASES}\n  hint: narrow them with --set, --filter or \`where\`, or search them with \`bench tune\``,
    );
  }
  return spaces.flatMap((space) => [...space.cases()]);
}

/** Throws a `SuiteError` with every fault that shows only on these devices. */
export function checkOnDevices({ bindings, open }: Plan, cases: Case[], devices: DeviceFacts[]): void {
  const faults = new Faults();
  for (const device of devices) {
    for (const each of cases) if (open.has(each.benchmark)) bindInto(faults, each, bindings, device);
  }
  faults.throwIfAny();
}
