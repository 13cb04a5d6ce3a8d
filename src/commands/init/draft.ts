// A first suite for some kernels.

import type { KernelDescription } from '../../core/protocol/messages.js';
import { listNames } from '../../core/protocol/wording.js';
import { Commented, type Item, type ItemMap } from '../../pipeline/suite/yaml/print-yaml.js';
import { Declarations, GROUP_NAMES, listed, section, verbatim } from './declarations.js';
import { type Guess, guessArgument } from './guess-argument.js';
import { guessShape } from './guess-shape.js';
import type { KernelText } from './kernel-text.js';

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

export interface Program {
  /** The paths from the suite's folder to the files, and to the folders of headers. */
  sources: string[];
  macros: Map<string, string>;
  /** Those of them that the files would define anew. */
  redefined: string[];
  options: string;
}

export interface DraftBenchmark {
  name: string;
  /** Absent where the kernel has a parameter that a suite cannot give. */
  body?: Item;
  /** For each of the kernel's parameters, with its name. */
  guesses: (Guess & { name: string })[];
  /** What was guessed, or why it is left out. */
  notes: string[];
}

function spellSize(size: number): string {
  if (size % 2 ** 20 === 0) return `${size / 2 ** 20}Mi`;
  return size > 2 ** 10 && size % 2 ** 10 === 0 ? `${size / 2 ** 10}Ki` : String(size);
}

function adviceOnChecks(buffers: NonNullable<Guess['buffer']>[]): string[] {
  const outputs = buffers.filter(({ written }) => written);
  const last = outputs.pop();
  if (!last) return ['There is nothing to check, since the kernel writes to no buffer.'];
  const first = buffers.find(({ written }) => !written);
  const output = last.checked ?? last.name;
  const others = listNames(outputs.map(({ name }) => name));
  return [
    'Say what a right result is. Until then, every figure is marked as unvalidated.',
    ...(outputs.length > 0
      ? [
          `The kernel may also write ${others}. Each buffer that it writes needs a check, or \`scratch: true\`.`,
        ]
      : []),
    'validate:',
    `  - ${output}[i] == 2 * ${first?.checked ?? first?.name ?? `old(${output})`}[i]`,
  ];
}

/** A `trial` has only the smallest and the largest size, and one work-group. */
export function draftBenchmark(
  { description, text, retries, slow }: Kernel,
  macros: Map<string, string>,
  trial = false,
): DraftBenchmark {
  const { name, parameters, requiredGroup } = description;
  const leftOut = (why: string): DraftBenchmark => ({
    name,
    guesses: [],
    notes: [`${name} is left out: ${why}`],
  });
  if (description.refusal) return leftOut(description.refusal.split('\n', 2).join(' '));
  if (!parameters)
    return leftOut(
      'the driver does not describe its parameters; write its head out in the file, with no macros, or try another --device',
    );
  const shape = guessShape(description, text, retries);
  const group = requiredGroup
    ? (shape.groups[0] as number[])
    : (GROUP_NAMES[shape.dimensions - 1] as string[]);
  const declarations = new Declarations(macros, OWN_NAMES);
  const guesses: DraftBenchmark['guesses'] = [];
  const setting = { shape, text, declarations, groupItems: group.join(' * ') };
  for (const [at, parameter] of parameters.entries()) {
    const { offset } = guesses.at(-1) ?? {};
    const guess = offset
      ? { argument: offset, isInteger: true, said: 'is 0' }
      : guessArgument(parameter, parameters[at + 1], setting);
    if (typeof guess === 'string') return leftOut(`for \`${parameter.name}\`, ${guess}`);
    guesses.push({ ...guess, name: parameter.name });
  }
  const buffers = guesses.flatMap(({ buffer }) => buffer ?? []);
  const global = Array<string>(shape.dimensions).fill('n');
  const sides = shape.sides
    .filter((_, at) => at === 0 || (!slow && (!trial || at === shape.sides.length - 1)))
    .map(spellSize);
  const groups = (trial ? shape.groups.slice(-1) : shape.groups).map((sizes) =>
    group.length === 1 ? sizes[0] : Object.fromEntries(group.map((each, at) => [each, sizes[at]])),
  );
  const args = parameters.map(({ name, type }, at): [string, Item] => [
    name,
    new Commented(guesses[at]?.argument, { beside: type }),
  ]);
  const body = {
    parameters: new Commented(
      { n: sides, group: requiredGroup ? undefined : groups },
      { beside: 'every combination is a case' },
    ),
    let: declarations.parts.let,
    structs: declarations.parts.structs,
    buffers: section(guesses.flatMap(({ entries = [] }) => entries)),
    run: {
      kernel: verbatim(name),
      args: section(args),
      global: listed(global),
      local: new Commented(listed(group), { beside: requiredGroup && 'as the kernel requires' }),
    },
    items: new Commented(global.join(' * '), {
      above: ['The work of one run gives a rate. `bytes` and `flops` do the same.'],
    }),
  };
  return {
    name,
    body: new Commented(body, { below: adviceOnChecks(buffers) }),
    guesses,
    notes: [
      `${name} runs ${global.join(' × ')} work-items, for n = ${sides.join(', ')}`,
      ...guesses.map((guess) => `  ${guess.name} ${guess.said}`),
    ],
  };
}

export function draftSuite(
  { sources, macros, redefined, options }: Program,
  benchmarks: DraftBenchmark[],
  settings?: ItemMap,
): ItemMap {
  const declarations = new Declarations(macros, OWN_NAMES);
  const defaults = {
    source: listed(sources.map(verbatim)),
    parameters: new Commented(declarations.parts.parameters, {
      beside: 'macros; list more values to sweep them',
    }),
    defines: declarations.definesOf((macro) => !redefined.includes(macro)),
    redefines: declarations.definesOf((macro) => redefined.includes(macro)),
    options: verbatim(options) || undefined,
    ...settings,
  };
  return {
    defaults: new Commented(defaults, {
      above: [
        "The types come from the kernels' signatures. The sizes, contents and values are guesses: correct them.",
      ],
    }),
    benchmarks: section(benchmarks.map(({ name, body }) => [name, body])),
  };
}
