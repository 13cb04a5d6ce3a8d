// The text of a first suite for a file of kernels.

import { stringify } from 'yaml';
import { parseType } from '../protocol/element.js';
import type { KernelDescription } from '../protocol/messages.js';
import { type Guess, guessArgument } from './guess-argument.js';
import { guessShape } from './guess-shape.js';
import { KernelText } from './kernel-text.js';
import type { Signatures } from './signatures.js';

const GROUP_NAMES = [['group'], ['gx', 'gy'], ['gx', 'gy', 'gz']];
/**
 * Names that a draft must not give: those that expressions or YAML reserve, and those that the draft itself
 * uses.
 */
const TAKEN = /^(i|n|time|device|group|g[xyz]|true|false|null|True|False|Null|TRUE|FALSE|NULL)$/;

export interface Draft {
  text: string;
  /** What was guessed, and what was left out. */
  notes: string[];
  benchmarks: number;
}

function scalar(text: string): string {
  return stringify(text, { lineWidth: 0, blockQuote: false }).trim();
}

function spellSize(size: number): string {
  if (size % 2 ** 20 === 0) return `${size / 2 ** 20}Mi`;
  return size > 2 ** 10 && size % 2 ** 10 === 0 ? `${size / 2 ** 10}Ki` : String(size);
}

function listed(items: (string | number)[]): string {
  return items.length === 1 ? String(items[0]) : `[${items.join(', ')}]`;
}

function groupLine(groups: number[][], names: string[]): string {
  const row = (group: number[]): string =>
    `{ ${names.map((name, at) => `${name}: ${group[at]}`).join(', ')} }`;
  return `group: [${(names.length === 1 ? groups : groups.map(row)).join(', ')}]`;
}

function checkLines(buffers: NonNullable<Guess['buffer']>[]): string[] {
  const output = buffers.findLast(({ written }) => written);
  if (!output) return ['# There is nothing to check, since the kernel writes to no buffer.'];
  const input = buffers.find(({ written }) => !written)?.name ?? `old(${output.name})`;
  return [
    '# Say what a right result is. Until then, every figure is marked as unvalidated.',
    '# validate:',
    `#   - ${output.name}[i] == 2 * ${input}[i]`,
  ];
}

function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** The benchmark's lines, or none where the kernel has a parameter that a suite cannot give. */
function benchmarkOf(
  kernel: KernelDescription,
  text: KernelText,
  macros: string[],
): { lines: string[]; notes: string[] } {
  const { name, parameters, requiredGroup } = kernel;
  const leftOut = (why: string): ReturnType<typeof benchmarkOf> => ({
    lines: [],
    notes: [`${name} is left out: ${why}`],
  });
  if (!parameters) return leftOut('the driver does not describe its parameters; try another --device');
  const shape = guessShape(kernel, text);
  const group = requiredGroup
    ? (shape.groups[0] as number[])
    : (GROUP_NAMES[shape.dimensions - 1] as string[]);
  const used = new Set(macros);
  const claim = (wanted: string): string => {
    if (TAKEN.test(wanted) || parseType(wanted) || used.has(wanted)) return claim(`${wanted}_`);
    used.add(wanted);
    return wanted;
  };
  const guesses: (Guess & { name: string })[] = [];
  for (const parameter of parameters) {
    const guess = guessArgument(parameter, { shape, text, claim, groupItems: group.join(' * ') });
    if (typeof guess === 'string') return leftOut(`for \`${parameter.name}\`, ${guess}`);
    guesses.push({ ...guess, name: parameter.name });
  }
  const buffers = guesses.flatMap(({ buffer }) => buffer ?? []);
  const global = Array<string>(shape.dimensions).fill('n');
  const sides = shape.sides.map(spellSize).join(', ');
  const body = [
    'parameters: # every combination is a case',
    ...indented([`n: [${sides}]`, ...(requiredGroup ? [] : [groupLine(shape.groups, group as string[])])]),
    ...(buffers.length > 0
      ? ['buffers:', ...indented(buffers.map((each) => `${each.name}: { ${each.fields} }`))]
      : []),
    'run:',
    ...indented([
      `kernel: ${scalar(name)}`,
      ...(guesses.length > 0 ? ['args:'] : []),
      ...indented(parameters.map((each, at) => `- ${guesses[at]?.argument} # ${each.type} ${each.name}`)),
      `global: ${listed(global)}`,
      requiredGroup ? `local: ${listed(group)} # as the kernel requires` : `local: ${listed(group)}`,
    ]),
    '# The work of one run gives a rate. `bytes` and `flops` do the same.',
    `items: ${global.join(' * ')}`,
    ...checkLines(buffers),
  ];
  return {
    lines: ['', `${scalar(name)}:`, ...indented(body)],
    notes: [
      `${name} runs ${global.join(' × ')} work-items, for n = ${sides}`,
      ...indented(guesses.map((guess) => `${guess.name} ${guess.said}`)),
    ],
  };
}

/** `path` leads from the suite's folder to the file, whose text is `source`. */
export function draftSuite(path: string, source: string, { kernels, defines }: Signatures): Draft {
  const macros = [...defines.keys()];
  const drafts = kernels
    .map((kernel) => ({ kernel, text: new KernelText(source, kernel.name) }))
    .sort((a, b) => a.text.start - b.text.start)
    .map(({ kernel, text }) => benchmarkOf(kernel, text, macros));
  const defaults = [
    `source: ${scalar(path.replaceAll('$', '$$$$'))}`,
    ...(macros.length > 0
      ? [
          'parameters: # macros that the file needs; list more values to sweep them',
          ...indented([...defines].map(([name, value]) => `${name}: [${value}]`)),
          `defines: [${macros.join(', ')}]`,
        ]
      : []),
  ];
  const lines = [
    "# The types come from the kernels' signatures. The sizes, contents and values are guesses: correct them.",
    'defaults:',
    ...indented(defaults),
    '',
    'benchmarks:',
    ...indented(drafts.flatMap((draft) => draft.lines).slice(1)),
  ];
  return {
    text: lines.map((line) => `${line.trimEnd()}\n`).join(''),
    notes: [
      ...[...defines].map(([name, value]) => `${name}, which the file does not define, is ${value}`),
      ...drafts.flatMap(({ notes }) => notes),
    ],
    benchmarks: drafts.filter((draft) => draft.lines.length > 0).length,
  };
}
