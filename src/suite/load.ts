import { realpathSync } from 'node:fs';
import { dirname, parse, resolve } from 'node:path';
import { fail, type Location, SuiteError } from '../protocol/diagnostic.js';
import { InputError } from '../protocol/errors.js';
import { checkShape } from './check-shape.js';
import { Faults } from './faults.js';
import { Fields } from './fields.js';
import { Files, MissingFile, shown } from './files.js';
import { inherit } from './inherit.js';
import type { Benchmark } from './model.js';
import { readBenchmark } from './read-benchmark.js';
import { locateSuite } from './shipped.js';
import { readYaml } from './yaml/read-yaml.js';
import { entriesOf, field, itemsOf, type Tree, textOf } from './yaml/tree.js';

const SUITE_VERSION = 1;
const MAX_FILES = 1000;
const MAX_INCLUDE_DEPTH = 32;

/** Suites as read, faults and all: the planner adds those that it finds, and reports them together. */
export interface Loaded {
  /** The absolute paths of the suites that were asked for. */
  paths: string[];
  benchmarks: Benchmark[];
  files: Files;
  faults: Faults;
}

/** Reports a file that cannot be read at the place that names it. */
export function blaming<T>(at: Location, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError && !(error instanceof SuiteError))
      fail(
        at,
        error.message,
        error instanceof MissingFile ? 'a path is relative to the file that holds it' : undefined,
      );
    throw error;
  }
}

function checkVersion(node: Tree | undefined): void {
  const version = Number(textOf(node));
  if (node?.kind !== 'scalar' || version === SUITE_VERSION) return;
  if (version > SUITE_VERSION)
    fail(
      node.at,
      `this suite is of version ${version}, newer than this release reads`,
      'upgrade opencl-bench',
    );
  fail(
    node.at,
    `there is no version \`${node.text}\` of the suite format`,
    `write \`version: ${SUITE_VERSION}\`, or leave it out`,
  );
}

function readSuite(path: string, root: Tree, faults: Faults): Benchmark[] {
  const fields = new Fields(dirname(path), faults);
  const suite = textOf(field(root, 'name')) || parse(path).name;
  const suiteDescription = textOf(field(root, 'description'))?.trim();
  // Stop if `defaults` could not be read: the benchmarks would get false errors about missing keys.
  if ((field(root, 'defaults') ?? root).kind !== 'map') return [];
  const defaults = fields.optional(root, 'defaults', (node) => inherit(undefined, node, faults));
  return entriesOf(field(root, 'benchmarks'))
    .filter(({ value }) => value.kind === 'map' || value.kind === 'null')
    .map((entry) => ({
      suite,
      suiteDescription,
      ...readBenchmark(entry, inherit(defaults, entry.value, faults), fields),
    }));
}

export function loadSuites(given: string[]): Loaded {
  const loaded: Loaded = {
    paths: given.map(locateSuite),
    benchmarks: [],
    files: new Files(),
    faults: new Faults(),
  };
  const { files, faults } = loaded;
  const done = new Set<string>();

  const load = (path: string, chain: string[]): void => {
    const text = files.text(path, 'suite');
    const real = realpathSync(path);
    if (chain.includes(real))
      throw new InputError(`the includes form a cycle: ${[...chain, real].map(shown).join(' → ')}`);
    if (done.has(real)) return;
    if (done.add(real).size > MAX_FILES)
      throw new InputError(`a run reads at most ${MAX_FILES} suite files: run them in parts`);
    if (chain.length > MAX_INCLUDE_DEPTH)
      throw new InputError(`includes nest deeper than ${MAX_INCLUDE_DEPTH} files: list them in one`);
    const before = faults.count;
    const root = readYaml(shown(path), text, faults);
    checkVersion(field(root, 'version'));
    checkShape(root, faults);
    const includes = itemsOf(field(root, 'include'));
    for (const node of includes) {
      if (node.kind === 'scalar')
        faults.attempt(() =>
          blaming(node.at, () => load(resolve(dirname(path), node.text), [...chain, real])),
        );
    }
    const own = readSuite(path, root, faults);
    loaded.benchmarks.push(...own);
    if (own.length + includes.length === 0 && faults.count === before)
      faults.add(root.at, 'the suite has no `benchmarks`', '`bench init` writes an example');
  };

  for (const path of loaded.paths) {
    try {
      load(path, []);
    } catch (error) {
      if (!(error instanceof SuiteError)) throw error;
      faults.adopt(error.diagnostics);
    }
  }
  return loaded;
}
