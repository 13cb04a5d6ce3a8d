// From suites to the cases that are to be measured.

import { resolve } from 'node:path';
import { InputError } from '../core/protocol/errors.js';
import type { CaseIdentity } from '../core/stored/results.js';
import { identityOf } from '../pipeline/plan/case.js';
import { makePlan, type Plan as Planned, type Selection } from '../pipeline/plan/plan.js';
import { type Loaded, loadSuites } from '../pipeline/suite/load.js';
import type { ItemMap } from '../pipeline/suite/yaml/print-yaml.js';
import { check, checkOptions, listOf, RULES } from './options.js';

/** Suites as `load` or `parse` read them. */
export interface Suites {
  /** The absolute paths of the files that were asked for. */
  readonly paths: readonly string[];
}

/** The cases that `plan` chose. */
export interface Plan {
  /** How many there are on each device. */
  readonly count: number;
  /** Lists them lazily. */
  cases(): Iterable<CaseIdentity>;
}

type Setting = number | bigint | string | boolean;

export interface PlanOptions {
  /** Values that replace those of a parameter or a `let`, as in `{ n: [1024, '4Mi'] }`. */
  set?: Record<string, Setting | readonly Setting[]>;
  /** Globs on the names of benchmarks. */
  filter?: readonly string[];
}

export interface ParseOptions {
  /** Where the suite's relative paths start. Default: the working folder. */
  folder?: string;
}

/** @internal */
export const PLAN_RULES = { set: RULES.settings, filter: RULES.texts };

const loaded = new WeakMap<Suites, Loaded>();
const planned = new WeakMap<Plan, Planned>();

function refuse(message: string): never {
  throw new InputError(message);
}

function handleOf(inner: Loaded): Suites {
  const suites = { paths: [...inner.paths] };
  loaded.set(suites, inner);
  return suites;
}

/** @internal */
export function selectionOf({ set = {}, filter }: PlanOptions): Selection {
  return {
    set: Object.fromEntries(Object.entries(set).map(([name, values]) => [name, listOf(values).map(String)])),
    filter: listOf(filter),
  };
}

/** @internal */
export function plannedIn(chosen: Plan, caller: string): Planned {
  return planned.get(chosen) ?? refuse(`\`${caller}\` takes what \`plan\` returns`);
}

/**
 * Reads suite files. A bare name such as `bandwidth` means a shipped suite.
 * Throws an `InputError` for a file that cannot be read; the faults within one come from `plan`.
 */
export function load(paths: string | readonly string[]): Suites {
  if (listOf(paths).length === 0) refuse('`load` needs a suite');
  check('paths', paths, RULES.texts);
  return handleOf(loadSuites(listOf(paths)));
}

/** Reads a suite from its YAML, or from an object of the same shape. Its faults come from `plan`. */
export function parse(suite: string | object, options: ParseOptions = {}): Suites {
  check('suite', suite, RULES.suite);
  const { folder = '.' } = checkOptions(options, { folder: RULES.text });
  return handleOf(loadSuites([{ content: suite as string | ItemMap, folder: resolve(folder) }]));
}

/** Chooses cases, without a device. Throws an `InputError` with every fault, each at its file and line. */
export function plan(suites: Suites, options: PlanOptions = {}): Plan {
  const selection = selectionOf(checkOptions(options, PLAN_RULES));
  const inner = makePlan(
    loaded.get(suites) ?? refuse('`plan` takes what `load` returns, or `parse`'),
    selection,
  );
  const chosen = {
    count: inner.count,
    *cases(): Generator<CaseIdentity> {
      for (const space of inner.spaces) for (const each of space.cases()) yield identityOf(each);
    },
  };
  planned.set(chosen, inner);
  return chosen;
}
