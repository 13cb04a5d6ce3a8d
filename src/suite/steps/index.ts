import type { Sequence } from '../../protocol/expression.js';
import type { Fields } from '../fields.js';
import { inherit } from '../inherit.js';
import type { ArgumentSpec, LoopSpec, ProgramSpec, StepSpec, Text } from '../model.js';
import { readRange } from '../read-parameters.js';
import { entriesOf, field, itemsOf, type MapNode, type Tree, textOf } from '../yaml/tree.js';

const MACRO = /^[\p{L}_][\p{L}\w]*(\([\w\s,.]*\))?$/u;

/** Each doubles the corners that a check visits. */
const MAX_INDICES = 6;

export function readLoops(node: Tree | undefined, fields: Fields): LoopSpec[] {
  const sequence = (value: Tree): Sequence => {
    if (value.kind === 'map') return readRange(value, fields);
    return value.kind === 'list'
      ? { values: fields.expressions(value) }
      : { count: fields.expression(value) };
  };
  if (node && entriesOf(node).length > MAX_INDICES)
    fields.faults.add(
      node.at,
      `a \`for\` has at most ${MAX_INDICES} indices`,
      'nest loops, or loop with `all(k, n, …)`',
    );
  // An index with no name stands for a `for` that could not be read.
  if (node && (node.kind !== 'map' || node.entries.size > MAX_INDICES))
    return [{ name: '', at: node.at, over: { count: { text: '', at: node.at } } }];
  return entriesOf(node).map(({ name, key, value }) => ({ name, at: key, over: sequence(value) }));
}

function readProgram(node: MapNode, fields: Fields): ProgramSpec {
  const defines = new Map<string, Text>();
  for (const { name, key, value } of entriesOf(field(node, 'defines'))) {
    if (MACRO.test(name)) defines.set(name, fields.text(value));
    else fields.faults.add(key, `\`${name}\` is not a macro's name`);
  }
  const source =
    fields.optional(node, 'code', (code) => ({ code: fields.text(code) })) ??
    fields.optional(node, 'source', (files) => ({ files: itemsOf(files).map(fields.path) }));
  return { source, defines, options: fields.optional(node, 'options', fields.text) };
}

function readArgument(node: Tree, fields: Fields): ArgumentSpec {
  if (node.kind !== 'map') return { kind: 'plain', value: fields.expression(node) };
  if (node.entries.has('local'))
    return { kind: 'local', bytes: fields.required(node, 'local', fields.expression) };
  if (!node.entries.has('sampler')) {
    return {
      kind: 'typed',
      type: fields.required(node, 'type', fields.text),
      values: fields.required(node, 'value', fields.expressions),
    };
  }
  const sampler = field(node, 'sampler');
  return {
    kind: 'sampler',
    at: node.at,
    normalized: fields.optional(sampler, 'normalized', fields.expression),
    addressing: fields.optional(sampler, 'addressing', fields.text),
    filter: fields.optional(sampler, 'filter', fields.text),
  };
}

/** Reads the steps of one benchmark. */
export class StepReader {
  readonly #benchmark: MapNode;
  readonly #fields: Fields;
  readonly #names = new Set<string>();

  constructor(benchmark: MapNode, fields: Fields) {
    this.#benchmark = benchmark;
    this.#fields = fields;
  }

  read(node: Tree | undefined): StepSpec[] {
    return itemsOf(node).map((step) => this.#step(step));
  }

  #name(node: Tree | undefined): string | undefined {
    const name = textOf(node);
    if (!node || name === undefined) return undefined;
    if (['host', 'enqueue', 'wait', ''].includes(name))
      this.#fields.faults.add(
        node.at,
        `a step cannot be named '${name}'`,
        "`elapsed` keeps 'host', 'enqueue' and 'wait' for the clocks",
      );
    if (this.#names.has(name)) this.#fields.faults.add(node.at, `two steps are named '${name}'`);
    this.#names.add(name);
    return name;
  }

  #step(node: Tree): StepSpec {
    const fields = this.#fields;
    const has = (key: string): boolean => node.kind === 'map' && node.entries.has(key);
    const common = {
      at: node.at,
      name: this.#name(field(node, 'name')),
      when: fields.optional(node, 'when', fields.expression),
    };
    const expression = (key: string): ReturnType<Fields['expression']> =>
      fields.required(node, key, fields.expression);
    if (has('copy'))
      return {
        ...common,
        kind: 'copy',
        from: expression('copy'),
        to: expression('to'),
        via: fields.optional(node, 'via', fields.text),
      };
    if (has('fill')) return { ...common, kind: 'fill', buffer: expression('fill'), with: expression('with') };
    if (has('allocate'))
      return { ...common, kind: 'allocate', buffers: fields.required(node, 'allocate', fields.expressions) };
    if (has('for') || has('do')) {
      const loops = fields.required(node, 'for', (each) => readLoops(each, fields));
      return {
        ...common,
        kind: 'repeat',
        loops,
        steps: fields.required(node, 'do', (steps) => this.read(steps)),
      };
    }
    const kernel = fields.required(node, 'kernel', fields.text);
    return {
      ...common,
      at: kernel.at,
      kind: 'launch',
      kernel,
      program: readProgram(inherit(this.#benchmark, node, fields.faults), fields),
      args: fields.optional(node, 'args', (args) =>
        itemsOf(args).map((argument) => readArgument(argument, fields)),
      ),
      global: fields.required(node, 'global', fields.expressions),
      local: fields.optional(node, 'local', fields.expressions),
      offset: fields.optional(node, 'offset', fields.expressions),
    };
  }
}
