// Reading one component of a buffer or a list.

import type { SuiteError } from '../protocol/diagnostic.js';
import { isFloat, SCALARS } from '../protocol/element.js';
import type { Code } from './code.js';
import type { Context } from './context.js';
import { faultAt, type Span, textOf } from './fault.js';
import { spanning, UINT32, union, within } from './range.js';
import { type BufferValue, type ListValue, PAGE, PAGE_BITS } from './scope.js';
import { computed, constant, emitAs, emitFloat, inherit, NEEDS, type Term } from './term.js';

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
    const name = components.kind === 'buffer' ? `\`${components.name}\`` : 'the list';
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
  if (components.kind === 'buffer') context.reads.push({ buffer: components, byI });
  const term =
    components.kind === 'list'
      ? item(components, index, position)
      : read(components, index, position, at, context);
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

function read(
  buffer: BufferValue,
  index: Term,
  position: (code: Code) => string,
  at: Span,
  { scope }: Context,
): Term {
  const { contents } = scope.surroundings;
  if (!contents) {
    throw faultAt(
      at,
      `the contents of \`${buffer.name}\` cannot be read here`,
      'only fills and checks read buffers',
    );
  }
  const { scalar } = buffer.type;
  const info = SCALARS[scalar];
  const own = { needs: NEEDS.contents, cost: 1, precision: isFloat(scalar) ? scalar : undefined };
  const emit = (code: Code): string => {
    const source = contents(buffer);
    const name = position(code);
    const short = within(buffer.count.range, UINT32);
    const number = code.declare(short ? `${name} >>> ${PAGE_BITS}` : `Math.floor(${name} / ${PAGE})`);
    const page = code.declare(`${code.refer(source.pages)}[${number}]`);
    // The type is named so that V8 shares no optimised code between sources that differ in it alone.
    code.line(`if (${page} === undefined) ${page} = ${code.refer(source)}.load(${number}); // ${scalar}`);
    return `${page}[${name} & ${PAGE - 1}]`;
  };
  return computed(
    info.kind,
    inherit([index, own]),
    emit,
    info.kind === 'int' ? spanning(info.min, info.max) : undefined,
  );
}
