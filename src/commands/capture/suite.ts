// A captured suite: its benchmarks with their data and their checks.

import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isFloat } from '../../core/protocol/element.js';
import { Commented, type Item, type ItemMap, printSuite } from '../../pipeline/suite/yaml/print-yaml.js';
import { section } from '../init/declarations.js';
import type { CapturedBenchmark } from './benchmark.js';
import { blankOf } from './blank.js';
import { type CapturedBuffer, isChanged, type Part } from './buffers.js';
import { type Contents, constantOf, spellComponent } from './contents.js';
import { SUITE_FILE, type SuiteFolder } from './folder.js';
import { type Tolerance, toleranceOf } from './tolerance.js';

const INTRODUCTION = [
  'Each benchmark is one launch of a program, and is checked against what that launch computed.',
  'To tune a kernel, list more values under its `parameters`.',
];

/** Whether a run must change the part from the contents that the benchmark gives it. */
export function isOutput(part: Part): boolean {
  return part.blank !== undefined || isChanged(part);
}

/** The names of the buffers and fields that differ from run to run, and are checked in this way. */
export function unsteadyIn({ buffers }: CapturedBenchmark, how: Part['unsteady']): string[] {
  return buffers.flatMap(({ name, parts }) =>
    parts.filter(({ unsteady }) => unsteady === how).map(({ fields }) => [name, ...fields].join('.')),
  );
}

interface Validation {
  expected?: [string, Item][];
  validate?: Item[];
}

export class SuiteWriter {
  readonly folder: SuiteFolder;
  /** The data files that the latest draft names. */
  readonly #named = new Set<string>();
  /** A tolerance takes a pass over its data, and a suite is drafted several times. */
  readonly #tolerances = new Map<string, Tolerance>();

  constructor(folder: SuiteFolder) {
    this.folder = folder;
  }

  #fill(contents: Contents, stem: string, { sides }: CapturedBuffer): Item {
    const constant = constantOf(contents);
    if (constant) return spellComponent(constant, contents.scalar);
    const file = this.folder.addData(contents, stem, sides);
    this.#named.add(file);
    return { file };
  }

  /** Nothing for poison. */
  #start({ blank, before, fields }: Part, stem: string, buffer: CapturedBuffer): Item {
    if (blank !== 'everywhere') return this.#fill(blank ?? before, [stem, ...fields].join('.'), buffer);
    return isFloat(before.scalar) ? undefined : spellComponent(blankOf(before.scalar), before.scalar);
  }

  #buffer(buffer: CapturedBuffer, benchmark: string): ItemMap {
    const { name, keys, parts, access } = buffer;
    const starts = parts.map((part): [string, Item] => [
      part.fields.join('.'),
      this.#start(part, `${benchmark}.${name}`, buffer),
    ]);
    const fills = section(starts.filter(([, start]) => start));
    const inPlace = parts.some((part) => !part.blank && isChanged(part));
    const fill = fills && (parts[0]?.fields.length ? { fields: fills } : starts[0]?.[1]);
    return { ...keys, fill, access, reset: inPlace || undefined };
  }

  #check(actual: string, expected: string, part: Part): Item {
    const { blank, before, after } = part;
    if (!isFloat(after.scalar)) return `${actual} == ${expected}`;
    const start = blank === 'everywhere' ? undefined : (blank ?? before);
    const key = JSON.stringify([start, after]);
    const tolerance = this.#tolerances.get(key) ?? toleranceOf(start, after);
    this.#tolerances.set(key, tolerance);
    return { check: `${actual}[i] == ${expected}[i]`, tolerance };
  }

  /** The buffers of what the program computed, and the checks against them. */
  #validation({ name: benchmark, buffers, declarations }: CapturedBenchmark): Validation {
    const expected: [string, Item][] = [];
    const [checks, unchanged]: [Item[], Item[]] = [[], []];
    for (const buffer of buffers.filter(({ access }) => access !== 'read')) {
      for (const part of buffer.parts.filter(({ unsteady }) => unsteady !== 'unchecked')) {
        const { after, fields, unsteady } = part;
        const actual = [buffer.name, ...fields].join('.');
        if (!isOutput(part)) {
          unchanged.push(this.#check(actual, `old(${actual})`, part));
          continue;
        }
        part.expected ??= declarations.claim(`${actual}_expected`);
        const fill = this.#fill(after, `${benchmark}.${actual}.expected`, buffer);
        const length = after.length * after.offsets.length;
        expected.push([part.expected, { type: after.scalar, length, fill, memory: 'host' }]);
        const ordered = (name: string): string => (unsteady ? `sort(${name})` : name);
        checks.push(this.#check(ordered(actual), ordered(part.expected), part));
      }
    }
    // Checks of unchanged buffers alone would pass a kernel that does nothing.
    return { expected, validate: checks.length > 0 ? [...checks, ...unchanged] : undefined };
  }

  #benchmark(benchmark: CapturedBenchmark, checked: boolean): Item {
    const { name, head, run } = benchmark;
    const { expected = [], validate } = checked ? this.#validation(benchmark) : {};
    const buffers = benchmark.buffers.map((each): [string, Item] => [each.name, this.#buffer(each, name)]);
    const below = unsteadyIn(benchmark, 'unchecked').map(
      (each) =>
        `\`${each}\` differs from run to run, so it has no check. Write one, or give its buffer \`scratch: true\` if it holds no result.`,
    );
    return new Commented({ ...head, buffers: section([...buffers, ...expected]), run, validate }, { below });
  }

  /** Saves the data that the benchmarks need, and gives the suite's `benchmarks`. */
  draft(benchmarks: CapturedBenchmark[], checked = true): Item {
    this.#named.clear();
    return section(benchmarks.map((each) => [each.name, this.#benchmark(each, checked)]));
  }

  write(benchmarks: CapturedBenchmark[]): void {
    const name = new Commented(basename(this.folder.path), { above: INTRODUCTION });
    writeFileSync(
      join(this.folder.path, SUITE_FILE),
      printSuite({ name, benchmarks: this.draft(benchmarks) }),
    );
    this.folder.keepOnlyData(this.#named);
  }
}
