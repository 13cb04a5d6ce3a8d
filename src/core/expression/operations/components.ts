// Reading one component of a buffer or a list.

import type { SuiteError } from '../../protocol/diagnostic.js';
import { isFloat, SCALARS } from '../../protocol/element.js';
import { fullName } from '../../protocol/struct.js';
import type { Code } from '../compiler/code.js';
import type { Context } from '../compiler/context.js';
import { spanning, UINT32, union, within } from '../compiler/range.js';
import {
  computed,
  constant,
  emitAs,
  emitFloat,
  inherit,
  type Linear,
  NEEDS,
  type Term,
} from '../compiler/term.js';
import { faultAt, type Span, textOf } from '../fault.js';
import { isPoison } from '../poison.js';
import {
  type BufferValue,
  type ListValue,
  PAGE,
  PAGE_BITS,
  type Page,
  type PagedContents,
} from '../scope.js';

import { requireComponents, sumType } from './derived.js';

/** Looking a page up before the loop pays only if the read stays on it for this many iterations. */
const SHORTEST_STRETCH = 16;

export type Components = BufferValue | ListValue;

export function lengthOf(components: Components): Term {
  return components.kind === 'list' ? constant(BigInt(components.items.length)) : components.count;
}

export function component(
  components: Components,
  index: Term,
  at: Span,
  context: Context,
  byI = false,
): Term {
  const length = Number(lengthOf(components).constant ?? Infinity);
  const outside = (position: number | bigint): SuiteError => {
    const name = components.kind === 'buffer' ? `\`${fullName(components)}\`` : 'the list';
    return faultAt(
      at,
      `index ${position} in \`${textOf(at)}\` is out of range: ${name} has ${length} components`,
    );
  };
  const raise = (position: number): never => {
    throw outside(position);
  };
  const inside = within(index.range, { low: 0, high: length - 1 });
  const position = (code: Code): string => {
    const name = code.declare(emitFloat(code, index));
    if (!inside) code.line(`if (${name} < 0 || ${name} >= ${length}) ${code.refer(raise)}(${name});`);
    return name;
  };
  if (components.kind === 'buffer') requireComponents(components, at);
  const term =
    components.kind === 'list'
      ? item(components, index, position)
      : read(components, index, inside, position, at, context);
  if (components.kind === 'buffer')
    context.reads.push({ buffer: components, index, byI, looping: context.looping, source: term.source });
  const certain = typeof index.constant === 'bigint' && !inside;
  return certain ? { ...term, fault: outside(index.constant as bigint) } : term;
}

function item({ items }: ListValue, index: Term, position: (code: Code) => string): Term {
  const known = index.constant === undefined ? undefined : items[Number(index.constant)];
  if (known) return known;
  const kind = items.some((each) => each.kind === 'float') ? 'float' : 'int';
  const range = items.map((each) => each.range).reduce(union);
  const term: Term = computed(
    kind,
    inherit([index, ...items]),
    (code) => {
      const values = items.map((each) => each.constant);
      const table = values.includes(undefined)
        ? `[${items.map((each) => emitAs(code, each, term))}]`
        : code.refer(values.map((value) => (term.big ? value : Number(value))));
      return `${table}[${position(code)}]`;
    },
    range,
  );
  return term;
}

function hold(source: PagedContents, site: number, number: number): Page {
  source.held[site] = source.pages[number] ?? source.load(number);
  return source.held[site];
}

/** Looks the page up once before a stretch of the loop, and shortens the stretch to end with the page. */
function readAhead(
  code: Code,
  { offset, factors }: Linear,
  source: PagedContents,
  pageOf: (position: string) => string,
): string | undefined {
  const { stretch } = code;
  if (!stretch) return undefined;
  const { head, length } = stretch;
  const stride = factors.reduce((total, [index, by]) => total + (index === stretch.index ? by : 0), 0);
  if (stride < 0 || stride > PAGE / SHORTEST_STRETCH) return undefined;
  const parts = factors.map(
    ([index, by]) => `${by} * ${index === stretch.index ? stretch.first : index.name}`,
  );
  const start = code.declare([offset, ...parts].join(' + '), head);
  const site = source.held.push(undefined) - 1;
  const page = code.declare(`${code.refer(hold)}(${code.refer(source)}, ${site}, ${pageOf(start)})`, head);
  const first = code.declare(`${start} & ${PAGE - 1}`, head);
  if (stride > 0) head.push(`${length} = Math.min(${length}, Math.ceil((${PAGE} - ${first}) / ${stride}));`);
  if (source.coverage) {
    const coverage = code.refer(source.coverage);
    if (code.depth === stretch.depth)
      stretch.settled.push(`${coverage}.markRun(${start}, ${stride}, ${length});`);
    else code.line(`${coverage}.mark(${start} + ${stride} * ${stretch.iteration});`);
  }
  return `${page}[${first} + ${stride} * ${stretch.iteration}]`;
}

function read(
  buffer: BufferValue,
  index: Term,
  inside: boolean,
  position: (code: Code) => string,
  at: Span,
  { scope }: Context,
): Term {
  const { contents } = scope.environment;
  if (!contents) {
    throw faultAt(
      at,
      `the contents of \`${buffer.name}\` cannot be read here`,
      'only fills and checks read buffers',
    );
  }
  const stored = buffer.type.scalar;
  const summed = buffer.derived?.includes('cumsum');
  const scalar = summed ? sumType(stored) : stored;
  const info = SCALARS[scalar];
  const precision = isFloat(stored) ? stored : undefined;
  const own = { needs: NEEDS.contents, cost: 1, precision, rounds: precision && summed };
  const load = (code: Code): string => {
    const source = contents(buffer);
    const short = within(buffer.count.range, UINT32);
    const pageOf = (name: string): string =>
      short ? `${name} >>> ${PAGE_BITS}` : `Math.floor(${name} / ${PAGE})`;
    // Naming the type makes the source differ for each type, so that V8 optimises each separately.
    code.line(`// ${scalar}`);
    const ahead = inside && index.linear && readAhead(code, index.linear, source, pageOf);
    if (ahead) return ahead;
    const name = position(code);
    if (source.coverage) code.line(`${code.refer(source.coverage)}.mark(${name});`);
    const number = code.declare(pageOf(name));
    return `(${code.refer(source.pages)}[${number}] ?? ${code.refer(source)}.load(${number}))[${name} & ${PAGE - 1}]`;
  };
  const emit = (code: Code): string => {
    if (!precision || !code.seeksPoison) return load(code);
    const [value, place] = [code.declare(load(code)), emitFloat(code, index)];
    code.line(
      `if (${value} !== ${value}) poison ||= ${code.refer(isPoison)}(${code.refer(contents(buffer))}, ${place});`,
    );
    return (summed && code.perturbation?.total(code, value, place)) || value;
  };
  const range = info.kind === 'int' ? spanning(info.min, info.max) : undefined;
  const term = computed(info.kind, inherit([index, own]), emit, range);
  if (!buffer.old)
    term.source = {
      name: buffer.name,
      count: Number(buffer.count.constant),
      contents: () => contents(buffer),
    };
  return term;
}
