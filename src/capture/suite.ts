// The text of a captured suite.

import { isFloat } from '../protocol/element.js';
import { indented, quoted, section } from '../scaffold/suite-text.js';
import type { CapturedBenchmark } from './benchmark.js';
import { blankOf } from './blank.js';
import { type CapturedBuffer, isChanged, type Part } from './buffers.js';
import { type Contents, constantOf, spellComponent } from './contents.js';
import type { SuiteFolder } from './folder.js';
import { floatCheckOf } from './tolerance.js';

/** Whether the launch leaves the part otherwise than the benchmark starts it. */
export function isOutput(part: Part): boolean {
  return part.blank !== undefined || isChanged(part);
}

/** The names of the buffers and fields that differ from run to run, and are checked in this way. */
export function unsteadyIn({ buffers }: CapturedBenchmark, how: Part['unsteady']): string[] {
  return buffers.flatMap(({ name, parts }) =>
    parts.filter(({ unsteady }) => unsteady === how).map(({ fields }) => [name, ...fields].join('.')),
  );
}

export class SuiteWriter {
  readonly #folder: SuiteFolder;
  readonly #expectedNames = new Map<Part, string>();
  /** Checks take a pass over their data, and a suite is written several times. */
  readonly #checks = new Map<string, string[]>();

  constructor(folder: SuiteFolder) {
    this.#folder = folder;
  }

  #fill(contents: Contents, stem: string, { sides }: CapturedBuffer): string {
    const constant = constantOf(contents);
    if (constant) return spellComponent(constant, contents.scalar);
    return `{ file: ${this.#folder.addData(contents, stem, sides)} }`;
  }

  /** Nothing for poison. */
  #start({ blank, before, fields }: Part, stem: string, buffer: CapturedBuffer): string | undefined {
    if (blank !== 'everywhere') return this.#fill(blank ?? before, [stem, ...fields].join('.'), buffer);
    return isFloat(before.scalar) ? undefined : spellComponent(blankOf(before.scalar), before.scalar);
  }

  #bufferLine(buffer: CapturedBuffer, benchmark: string): string {
    const { name, keys, parts, access } = buffer;
    const starts = parts.map((part) => this.#start(part, `${benchmark}.${name}`, buffer));
    const byField = parts.flatMap(({ fields }, at) =>
      starts[at] ? `${quoted(fields.join('.'))}: ${starts[at]}` : [],
    );
    const fill =
      parts[0]?.fields.length && byField.length > 0 ? `{ fields: { ${byField.join(', ')} } }` : starts[0];
    const inPlace = parts.some((part) => !part.blank && isChanged(part));
    const more = [fill && `fill: ${fill}`, access && `access: ${access}`, inPlace && 'reset: true'];
    return `${name}: { ${[...keys, ...more.filter(Boolean)].join(', ')} }`;
  }

  #check(actual: string, expected: string, { blank, before, after }: Part): string[] {
    if (!isFloat(after.scalar)) return [`- ${actual} == ${expected}`];
    const start = blank === 'everywhere' ? undefined : (blank ?? before);
    const key = JSON.stringify([actual, expected, start, after]);
    const known = this.#checks.get(key);
    if (known) return known;
    const { tolerance, hasNaN } = floatCheckOf(start, after);
    const equal = `${actual}[i] == ${expected}[i]`;
    const check = hasNaN ? `if(isnan(${expected}[i]), isnan(${actual}[i]), ${equal})` : equal;
    const lines = [`- check: ${check}`, `  tolerance: ${tolerance}`];
    this.#checks.set(key, lines);
    return lines;
  }

  /** The buffers of what the program computed, and the checks against them. */
  #validation({ name: benchmark, buffers, claim }: CapturedBenchmark): {
    expected: string[];
    checks: string[];
  } {
    const [expected, checks, kept] = [[], [], []] as [string[], string[], string[]];
    for (const buffer of buffers.filter(({ access }) => access !== 'read')) {
      for (const part of buffer.parts.filter(({ unsteady }) => unsteady !== 'unchecked')) {
        const { after, fields, unsteady } = part;
        const actual = [buffer.name, ...fields].join('.');
        if (!isOutput(part)) {
          kept.push(...this.#check(actual, `old(${actual})`, part));
          continue;
        }
        const name = this.#expectedNames.get(part) ?? claim(`${actual}_expected`);
        this.#expectedNames.set(part, name);
        const fill = this.#fill(after, `${benchmark}.${actual}.expected`, buffer);
        const length = after.length * after.offsets.length;
        expected.push(`${name}: { type: ${after.scalar}, length: ${length}, fill: ${fill}, memory: host }`);
        checks.push(
          ...(unsteady
            ? this.#check(`sort(${actual})`, `sort(${name})`, part)
            : this.#check(actual, name, part)),
        );
      }
    }
    // That some buffers stay as they were says nothing by itself.
    return { expected, checks: checks.length > 0 ? [...checks, ...kept] : [] };
  }

  #benchmarkLines(benchmark: CapturedBenchmark, dumped: boolean): string[] {
    const { name, launch, head, run, buffers } = benchmark;
    // A buffer is dumped if a check reads it, whether or not that holds.
    const writable = buffers.filter(({ access }) => access !== 'read');
    const { expected, checks } = dumped
      ? {
          expected: [],
          checks: writable.map(
            (each) => `- ${[each.name, ...(each.parts[0] as Part).fields].join('.')}[0] != 0`,
          ),
        }
      : this.#validation(benchmark);
    return section(`${quoted(name)}:`, [
      `description: ${quoted(`Launch ${launch.number} of the kernel, on ${launch.device}.`)}`,
      ...head,
      ...section('buffers:', [...buffers.map((buffer) => this.#bufferLine(buffer, name)), ...expected]),
      ...section('run:', run),
      ...unsteadyIn(benchmark, 'unchecked').map(
        (each) => `# \`${each}\` differs from run to run, so it has no check.`,
      ),
      ...section('validate:', checks),
    ]);
  }

  /**
   * Saves the data that the benchmarks need, and gives the suite's text. One that is `dumped` has no real checks, and serves to see
   * what a run leaves.
   */
  text(
    title: string,
    benchmarks: CapturedBenchmark[],
    { defaults = [] as string[], dumped = false } = {},
  ): string {
    const lines = [
      '# Each benchmark is one launch of a program, and is checked against what that launch computed.',
      '# To tune a kernel, list more values under its `parameters`.',
      `name: ${quoted(title)}`,
      ...section('defaults:', defaults),
      '',
      'benchmarks:',
      ...indented(benchmarks.flatMap((each) => ['', ...this.#benchmarkLines(each, dumped)]).slice(1)),
    ];
    return lines.map((line) => `${line.trimEnd()}\n`).join('');
  }
}
