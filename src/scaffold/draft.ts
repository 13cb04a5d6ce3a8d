// The text of a first suite for some kernels.

import type { KernelDescription } from '../protocol/messages.js';
import { macroLines } from './build-options.js';
import { type Guess, guessArgument } from './guess-argument.js';
import { guessShape } from './guess-shape.js';
import type { KernelText } from './kernel-text.js';
import { StructLines } from './structs.js';
import { GROUP_NAMES, indented, listed, namer, quoted, section, verbatim } from './suite-text.js';

/** The names that a draft itself gives. */
const OWN_NAMES = ['n', ...GROUP_NAMES.flat()];

export interface Kernel {
  description: KernelDescription;
  text: KernelText;
  /** How many guesses at it did not run. */
  retries: number;
  /** Set where only its smallest size ends in time. */
  slow?: boolean;
}

export interface DraftBenchmark {
  name: string;
  /** None where the kernel has a parameter that a suite cannot give. */
  lines: string[];
  /** What was guessed, or why it is left out. */
  notes: string[];
}

function spellSize(size: number): string {
  if (size % 2 ** 20 === 0) return `${size / 2 ** 20}Mi`;
  return size > 2 ** 10 && size % 2 ** 10 === 0 ? `${size / 2 ** 10}Ki` : String(size);
}

function groupLine(groups: number[][], names: string[]): string {
  const row = (group: number[]): string =>
    `{ ${names.map((name, at) => `${name}: ${group[at]}`).join(', ')} }`;
  return `group: [${(names.length === 1 ? groups : groups.map(row)).join(', ')}]`;
}

function checkLines(buffers: NonNullable<Guess['buffer']>[]): string[] {
  const named = buffers.map(({ name, checked = name, written }) => ({ checked, written }));
  const output = named.findLast(({ written }) => written)?.checked;
  if (!output) return ['# There is nothing to check, since the kernel writes to no buffer.'];
  const input = named.find(({ written }) => !written)?.checked ?? `old(${output})`;
  return [
    '# Say what a right result is. Until then, every figure is marked as unvalidated.',
    '# validate:',
    `#   - ${output}[i] == 2 * ${input}[i]`,
  ];
}

/** A `trial` has the same lines, but only the smallest and the largest size and one work-group. */
export function draftBenchmark(
  { description, text, retries, slow }: Kernel,
  macros: Map<string, string>,
  trial = false,
): DraftBenchmark {
  const { name, parameters, requiredGroup } = description;
  const leftOut = (why: string): DraftBenchmark => ({
    name,
    lines: [],
    notes: [`${name} is left out: ${why}`],
  });
  if (description.refusal) return leftOut(description.refusal);
  if (!parameters) return leftOut('the driver does not describe its parameters; try another --device');
  const shape = guessShape(description, text, retries);
  const group = requiredGroup
    ? (shape.groups[0] as number[])
    : (GROUP_NAMES[shape.dimensions - 1] as string[]);
  const claim = namer(OWN_NAMES);
  macroLines(macros, claim);
  const structs = new StructLines(claim);
  const guesses: (Guess & { name: string })[] = [];
  for (const parameter of parameters) {
    const guess = guessArgument(parameter, { shape, text, structs, claim, groupItems: group.join(' * ') });
    if (typeof guess === 'string') return leftOut(`for \`${parameter.name}\`, ${guess}`);
    guesses.push({ ...guess, name: parameter.name });
  }
  const buffers = guesses.flatMap(({ buffer }) => buffer ?? []);
  const global = Array<string>(shape.dimensions).fill('n');
  const sides = shape.sides
    .filter((_, at) => at === 0 || (!slow && (!trial || at === shape.sides.length - 1)))
    .map(spellSize)
    .join(', ');
  const groups = trial ? shape.groups.slice(-1) : shape.groups;
  const body = [
    ...section('parameters: # every combination is a case', [
      `n: [${sides}]`,
      ...(requiredGroup ? [] : [groupLine(groups, group as string[])]),
    ]),
    ...structs.lines,
    ...section(
      'buffers:',
      buffers.map((each) => `${each.name}: { ${each.fields} }`),
    ),
    ...section('run:', [
      `kernel: ${verbatim(name)}`,
      ...section(
        'args:',
        parameters.map((each, at) => `- ${guesses[at]?.argument} # ${each.type} ${each.name}`),
      ),
      `global: ${listed(global)}`,
      requiredGroup ? `local: ${listed(group)} # as the kernel requires` : `local: ${listed(group)}`,
    ]),
    '# The work of one run gives a rate. `bytes` and `flops` do the same.',
    `items: ${global.join(' * ')}`,
    ...checkLines(buffers),
  ];
  return {
    name,
    lines: section(`${quoted(name)}:`, body),
    notes: [
      `${name} runs ${global.join(' × ')} work-items, for n = ${sides}`,
      ...indented(guesses.map((guess) => `${guess.name} ${guess.said}`)),
    ],
  };
}

/** The suite's lines. `sources` lead from its folder to the files, and to the folders of headers. */
export function draftSuite(
  sources: string[],
  macros: Map<string, string>,
  benchmarks: DraftBenchmark[],
  more: string[] = [],
): string[] {
  const { parameters, defines } = macroLines(macros, namer(OWN_NAMES));
  const bodies = benchmarks.flatMap(({ lines }) => (lines.length > 0 ? ['', ...lines] : []));
  return [
    "# The types come from the kernels' signatures. The sizes, contents and values are guesses: correct them.",
    ...section('defaults:', [
      `source: ${listed(sources.map(verbatim))}`,
      ...section('parameters: # macros; list more values to sweep them', parameters),
      ...defines,
      ...more,
    ]),
    '',
    ...section('benchmarks:', bodies.slice(1)),
  ].map((line) => line.trimEnd());
}
