import { dirname, parse, resolve } from 'node:path';
import { fail, type Location, SuiteError } from '../../core/protocol/diagnostic.js';
import { InputError } from '../../core/protocol/errors.js';
import { checkShape } from './check-shape.js';
import { Faults } from './faults.js';
import { Files, type FileTree, MissingFile, shown } from './files.js';
import { type Merged, takeBenchmarks } from './include.js';
import { inherit } from './inherit.js';
import type { Benchmark } from './model.js';
import { readBenchmark } from './read-benchmark.js';
import { locateSuite } from './shipped.js';
import { type ItemMap, printSuite } from './yaml/print-yaml.js';
import { readYaml } from './yaml/read-yaml.js';
import { entriesOf, field, itemsOf, type Tree, textOf } from './yaml/tree.js';

const SUITE_VERSION = 1;
const MAX_FILES = 1000;
const MAX_INCLUDE_DEPTH = 32;

/** A suite that is read as if it were `file` in `folder`. Nothing is written, and neither needs to exist. */
export interface SuiteInMemory {
  /** Its YAML, or an object that is read as it would be printed. */
  content: string | ItemMap;
  /** Where its relative paths start. */
  folder: string;
  /** What faults call it, and the suite's name unless it states one. Default: `suite.yaml`. */
  file?: string;
}

/** Suites as read, faults and all: the planner adds those that it finds, and reports them together. */
export interface Loaded {
  /** The absolute paths of the suites that were asked for. */
  paths: string[];
  benchmarks: Benchmark[];
  files: Files;
  faults: Faults;
  /** The same suites, with files of their own. */
  reload(): Loaded;
}

/** Reports a file that cannot be read at the place that names it. */
export function withLocation<T>(at: Location, read: () => T): T {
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

/** A suite's own benchmarks, but for those that only adjust one that it has taken. */
function ownBenchmarks(root: Tree, taken: Merged[], faults: Faults): Merged[] {
  // Stop if `defaults` could not be read: the benchmarks would get false errors about missing keys.
  if ((field(root, 'defaults') ?? root).kind !== 'map') return [];
  const node = field(root, 'defaults');
  const defaults = node && inherit(undefined, node, faults);
  return entriesOf(field(root, 'benchmarks'))
    .filter(({ value }) => value.kind === 'map' || value.kind === 'null')
    .filter((entry) => !taken.some(({ name }) => name === entry.name))
    .map((entry) => ({ ...entry, value: inherit(defaults, entry.value, faults) }));
}

function addNew(taken: Merged[], more: Merged[], faults: Faults): void {
  for (const entry of more) {
    if (taken.some(({ name }) => name === entry.name))
      faults.add(
        entry.key,
        `two included benchmarks are named \`${entry.name}\``,
        'rename one, as in `benchmarks: { new: old }`',
      );
    else taken.push(entry);
  }
}

/** A suite file, with the benchmarks that run under its name and the files that run under their own. */
interface SuiteFile {
  name: string;
  description?: string;
  benchmarks: Merged[];
  included: SuiteFile[];
}

function pathOf(suite: string | SuiteInMemory, files: Files): string {
  if (typeof suite === 'string') return locateSuite(suite);
  const { content, folder, file = 'suite.yaml' } = suite;
  const path = resolve(folder, file);
  files.give(path, typeof content === 'string' ? content : printSuite(content));
  return path;
}

/** A string is a file's path, or the name of a shipped suite. */
export function loadSuites(
  given: (string | SuiteInMemory)[],
  tree?: FileTree,
  onLook?: (path: string) => void,
): Loaded {
  const [files, faults] = [new Files(tree, onLook), new Faults()];
  const loaded: Loaded = {
    paths: given.map((suite) => pathOf(suite, files)),
    benchmarks: [],
    files,
    faults,
    reload: () => loadSuites(given, tree),
  };
  const known = new Map<string, SuiteFile>();
  let count = 0;

  const load = (path: string, chain: string[]): SuiteFile => {
    const text = files.text(path, 'suite');
    const real = files.realPath(path);
    if (chain.includes(real))
      throw new InputError(`the includes form a cycle: ${[...chain, real].map(shown).join(' → ')}`);
    const earlier = known.get(real);
    if (earlier) return earlier;
    if (++count > MAX_FILES)
      throw new InputError(`a run reads at most ${MAX_FILES} suite files: run them in parts`);
    if (chain.length > MAX_INCLUDE_DEPTH)
      throw new InputError(`includes nest deeper than ${MAX_INCLUDE_DEPTH} files: list them in one`);
    const before = faults.count;
    const root = readYaml(shown(path), text, faults);
    checkVersion(field(root, 'version'));
    checkShape(root, faults);
    const includes = itemsOf(field(root, 'include'));
    const [taken, included]: [Merged[], SuiteFile[]] = [[], []];
    let whole = true;
    for (const node of includes) {
      const named = node.kind === 'map' ? field(node, 'suite') : node;
      const other =
        named?.kind === 'scalar' &&
        faults.attempt(() =>
          withLocation(named.at, () => {
            files.provided(resolve(dirname(path), named.text));
            return load(locateSuite(named.text, dirname(path)), [...chain, real]);
          }),
        );
      if (!other) whole &&= node.kind !== 'map';
      else if (node.kind === 'map')
        addNew(taken, takeBenchmarks(node, other.benchmarks, root, faults), faults);
      else included.push(other);
    }
    // Without a suite that it takes from, what adjusts those benchmarks would get false errors about missing keys.
    const benchmarks = [...taken, ...(whole ? ownBenchmarks(root, taken, faults) : [])];
    if (benchmarks.length + includes.length === 0 && faults.count === before)
      faults.add(root.at, 'the suite has no `benchmarks`', '`bench init` writes an example');
    const name = textOf(field(root, 'name')) || parse(path).name;
    const suite = { name, description: textOf(field(root, 'description'))?.trim(), benchmarks, included };
    known.set(real, suite);
    return suite;
  };

  const added = new Set<SuiteFile>();
  const add = (suite: SuiteFile): void => {
    if (added.has(suite)) return;
    added.add(suite);
    for (const other of suite.included) add(other);
    for (const entry of suite.benchmarks)
      loaded.benchmarks.push({
        suite: suite.name,
        suiteDescription: suite.description,
        ...readBenchmark(entry, entry.value, faults),
      });
  };

  for (const path of loaded.paths) {
    try {
      add(load(path, []));
    } catch (error) {
      if (!(error instanceof SuiteError)) throw error;
      faults.adopt(error.diagnostics);
    }
  }
  return loaded;
}
