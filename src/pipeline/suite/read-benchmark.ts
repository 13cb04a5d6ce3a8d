import { CONSTANTS, NAME } from '../../core/expression/syntax/names.js';
import type { Expression } from '../../core/protocol/expression.js';
import type { Faults } from './faults.js';
import { Fields } from './fields.js';
import {
  type Benchmark,
  type CheckSpec,
  type IterationsSpec,
  type MetricSpec,
  RATE_UNITS,
  type Requirement,
} from './model.js';
import type { Named } from './model-parts.js';
import { readBuffer } from './read-buffer.js';
import { readFunctions } from './read-functions.js';
import { readLoops } from './read-loops.js';
import { readAxes, readBaseline } from './read-parameters.js';
import { readStructs } from './read-structs.js';
import { flatten, StepReader, type StepSpec } from './steps/index.js';
import { type Entry, entriesOf, field, itemsOf, type MapNode, type Tree, textOf } from './yaml/tree.js';

function readCheck(node: Tree, fields: Fields): CheckSpec {
  if (node.kind !== 'map') return { condition: fields.expression(node), lets: [], loops: [] };
  const entries = entriesOf(field(node, 'let'));
  let lets: Expression['lets'];
  for (const { name, value } of entries)
    lets = [...(lets ?? []), [name, { ...fields.expression(value), lets }]];
  return {
    name: textOf(field(node, 'name')),
    condition: { ...fields.required(node, 'check', fields.expression), lets },
    lets: entries.map(({ name, key }) => ({ name, at: key })),
    loops: readLoops(field(node, 'for'), fields),
    sample: fields.optional(node, 'sample', fields.expression),
    tolerance: fields.optional(node, 'tolerance', (parts) =>
      entriesOf(parts).map(({ name, value }) => [name, fields.expression(value)]),
    ),
  };
}

function readChecks(node: Tree | undefined, fields: Fields): CheckSpec[] {
  const names = new Set<string | undefined>();
  return itemsOf(node).map((item) => {
    const check = readCheck(item, fields);
    if (check.name !== undefined && names.has(check.name))
      fields.faults.add((field(item, 'name') ?? item).at, `two checks are named '${check.name}'`);
    names.add(check.name);
    return check;
  });
}

function readRequirement(node: Tree, fields: Fields): Requirement {
  if (node.kind !== 'map') return { condition: fields.expression(node) };
  return {
    condition: fields.required(node, 'check', fields.expression),
    reason: fields.optional(node, 'reason', fields.text),
  };
}

function readIterations(node: Tree | undefined, fields: Fields): IterationsSpec {
  if (node && node.kind !== 'map') return { exact: fields.expression(node) };
  return {
    min: fields.optional(node, 'min', fields.expression),
    max: fields.optional(node, 'max', fields.expression),
    time: fields.optional(node, 'time', fields.text),
    precision: fields.optional(node, 'precision', fields.text),
  };
}

function readMetrics(node: MapNode, fields: Fields): MetricSpec[] {
  const custom = ({ name, key, value }: Entry): MetricSpec => {
    if (name === 'time' || Object.hasOwn(RATE_UNITS, name))
      fields.faults.add(key, `a metric cannot be named \`${name}\`: that is a built-in figure`);
    const [unit, better] = ['unit', 'better'].map((part) => fields.optional(value, part, fields.text));
    return {
      name,
      at: key,
      rate: false,
      value: fields.required(value, 'value', fields.expression),
      unit,
      better,
    };
  };
  return entriesOf(node).flatMap(({ name, key, value }) => {
    if (name === 'metrics') return entriesOf(value).map(custom);
    return Object.hasOwn(RATE_UNITS, name) && value.kind !== 'null'
      ? [{ name, at: key, rate: true, value: fields.expression(value) }]
      : [];
  });
}

/** YAML takes the quotes off `mode: 'fast'`. If the text then names nothing, it is taken as that word. */
function readLets(node: MapNode, fields: Fields, parameters: Named[]): Benchmark['lets'] {
  const entries = entriesOf(field(node, 'let'));
  const names = new Set([
    'true',
    'false',
    ...CONSTANTS.keys(),
    ...[...parameters, ...entries].map(({ name }) => name),
  ]);
  return entries.map(({ name, key, value: tree }) => {
    const value = fields.expression(tree);
    const word = tree.kind === 'scalar' && tree.quoted && NAME.test(value.text) && !names.has(value.text);
    return { name, at: key, value: word ? { ...value, text: `'${value.text}'` } : value };
  });
}

function withoutPrograms(steps: StepSpec[], { faults, expression }: Fields): StepSpec[] {
  for (const step of flatten(steps).filter(({ kind }) => kind === 'program')) {
    faults.add(
      step.at,
      'a `program` stands only in `setup` or `reference`',
      'it makes data or expected values, and is never timed',
    );
    // A step with a broken condition is never bound, so the rules for timed steps add no second fault.
    step.when = expression({ kind: 'broken', at: step.at });
  }
  return steps;
}

/** `node` has the suite's defaults merged in. */
export function readBenchmark({ name, key }: Entry, node: MapNode, faults: Faults): Omit<Benchmark, 'suite'> {
  const functions = readFunctions(field(node, 'functions'), faults);
  const fields = new Fields(faults, functions);
  const axes = readAxes(node, fields);
  const steps = new StepReader(node, fields);
  if (!field(node, 'run')) {
    fields.faults.add(
      key,
      `\`${name}\` has no \`run\``,
      'name the step to time, as in `run: { kernel: copy, global: n }`',
    );
  }
  const text = (part: string): Benchmark['timer'] => fields.optional(node, part, fields.text);
  return {
    name,
    at: key,
    description: textOf(field(node, 'description'))?.trim(),
    group: textOf(field(node, 'group'))?.trim() || undefined,
    incomplete: ['parameters', 'let', 'structs', 'buffers'].some(
      (part) => (field(node, part) ?? node).kind !== 'map',
    ),
    axes,
    baseline: readBaseline(node, axes, fields),
    lets: readLets(
      node,
      fields,
      axes.flatMap(({ names }) => names),
    ),
    functions,
    where: fields.expressions(field(node, 'where')),
    requires: itemsOf(field(node, 'requires')).map((each) => readRequirement(each, fields)),
    structs: readStructs(field(node, 'structs'), fields),
    buffers: entriesOf(field(node, 'buffers')).map((entry) => readBuffer(entry, fields)),
    setup: steps.read(field(node, 'setup')),
    reference: steps.read(field(node, 'reference')),
    run: fields.required(node, 'run', (run) => withoutPrograms(steps.read(run), fields)),
    after: withoutPrograms(steps.read(field(node, 'after')), fields),
    checks: readChecks(field(node, 'validate'), fields),
    iterations: readIterations(field(node, 'iterations'), fields),
    warmup: fields.optional(node, 'warmup', fields.expression),
    batch: fields.optional(node, 'batch', fields.expression),
    weight: fields.optional(node, 'weight', fields.expression),
    timer: text('timer'),
    statistic: text('statistic'),
    cache: text('cache'),
    timeout: text('timeout'),
    arithmetic: text('arithmetic'),
    metrics: readMetrics(node, fields),
    expect: itemsOf(field(node, 'expect')).map(fields.text),
  };
}
