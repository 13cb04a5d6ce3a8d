import {
  type Alias,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  type Pair,
  parseDocument,
  type Scalar,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { fail, type Location } from '../../../core/protocol/diagnostic.js';
import type { Faults } from '../faults.js';
import { decimalComma, explainLayout, explainSyntax, openBrackets, QUOTE } from './traps.js';
import { type Entry, itemsOf, type Tree } from './tree.js';

const MAX_DEPTH = 64;
/** Counted with every alias expanded. */
const MAX_NODES = 200_000;
/** A long value counts as one more node for each this many characters. */
const NODE_LENGTH = 64;
/** How many characters of a line are searched for the cause of a syntax error. */
const LONGEST_EXPLAINED = 1000;

class Reader {
  readonly #lines: string[];
  readonly #counter = new LineCounter();
  readonly #targets = new Map<Alias, Node | undefined>();
  readonly #open = new Set<Node>();
  readonly #file: string;
  readonly #source: string;
  readonly #faults: Faults;
  #nodes = 0;

  constructor(file: string, source: string, faults: Faults) {
    this.#file = file;
    this.#source = source;
    this.#faults = faults;
    this.#lines = source.split('\n');
  }

  #at(start: number, end: number = start + 1): Location {
    const { line, col } = this.#counter.linePos(start);
    return {
      file: this.#file,
      line: Math.max(1, line),
      column: Math.max(1, col),
      length: end - start,
      excerpt: this.#lines[line - 1] ?? '',
    };
  }

  #place({ range }: Node): Location {
    return this.#at(range?.[0] ?? 0, range?.[1]);
  }

  #broken(at: Location, message: string, hint?: string): Tree {
    this.#faults.add(at, message, hint);
    return { kind: 'broken', at };
  }

  read(): Tree {
    // The failsafe schema leaves every scalar as it is spelled.
    const document = parseDocument(this.#source, {
      schema: 'failsafe',
      lineCounter: this.#counter,
      uniqueKeys: false,
      prettyErrors: false,
    });
    let lastLine = -Infinity;
    let upset = false;
    for (const error of document.errors) {
      const at = this.#at(...error.pos);
      const layout = explainLayout(error, at.excerpt);
      upset ||= layout !== undefined;
      // One mistake also causes errors on the lines after it. Report only the first.
      if (at.line > lastLine + 1 && (layout || !upset))
        this.#faults.add(at, ...(layout ?? explainSyntax(error, at.excerpt.slice(0, LONGEST_EXPLAINED))));
      lastLine = at.line;
    }
    if (document.errors.length > 0) return { kind: 'broken', at: this.#at(0) };
    const anchors = new Map<string, Node>();
    visit(document, {
      Node: (_, node, path) => {
        if (path.length > 2 * MAX_DEPTH)
          fail(this.#place(node), `the file nests deeper than ${MAX_DEPTH} levels`);
        if (isAlias(node)) this.#targets.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node);
      },
    });
    return this.#convert(document.contents, this.#at(0));
  }

  #convert(node: unknown, outer: Location): Tree {
    if (!isAlias(node) && !isScalar(node) && !isMap(node) && !isSeq(node)) return { kind: 'null', at: outer };
    const at = this.#place(node);
    this.#nodes += isScalar(node) || (!isAlias(node) && node.flow) ? 1 + at.length / NODE_LENGTH : 1;
    if (this.#nodes > MAX_NODES)
      fail(
        outer,
        `the file has more than ${MAX_NODES} values once its aliases are expanded`,
        'use `defaults`, ranges and `fill: { file }`',
      );
    if (this.#open.size > MAX_DEPTH) fail(at, `the file nests deeper than ${MAX_DEPTH} levels`);
    if (isAlias(node)) {
      const target = this.#targets.get(node);
      if (!target) return this.#broken(at, `no anchor \`&${node.source}\` stands before this alias`);
      return this.#open.has(target)
        ? this.#broken(at, `\`*${node.source}\` holds itself`)
        : this.#convert(target, at);
    }
    if (node.tag) {
      const start = this.#source.lastIndexOf('!', node.range?.[0]);
      return this.#broken(
        this.#at(start),
        'YAML reads this `!` as a tag, and suites have no tags',
        `${QUOTE}, as in \`"!done"\``,
      );
    }
    if (isScalar(node)) return this.#scalar(node, at);
    const [start = 0, end] = node.range ?? [];
    const comma = node.flow ? decimalComma(this.#source.slice(start, end), isMap(node)) : undefined;
    if (comma !== undefined) {
      return this.#broken(
        this.#at(start + comma),
        'this looks like a decimal comma, but YAML splits the number here',
        'write a decimal point; between two values, put a space after the comma',
      );
    }
    this.#open.add(node);
    const tree = isMap(node) ? this.#map(node, at) : this.#list(node, at);
    this.#open.delete(node);
    return tree;
  }

  #scalar(node: Scalar, place: Location): Tree {
    const text = String(node.value ?? '');
    if (node.type === 'PLAIN' && /^(|~|null|Null|NULL)$/.test(text)) return { kind: 'null', at: place };
    const quoted = node.type === 'QUOTE_DOUBLE' || node.type === 'QUOTE_SINGLE';
    let at = quoted ? { ...place, column: place.column + 1, length: place.length - 2 } : place;
    if (node.type === 'BLOCK_LITERAL' || node.type === 'BLOCK_FOLDED') {
      const excerpt = this.#lines[place.line] ?? '';
      at = {
        ...place,
        line: place.line + 1,
        column: Math.max(0, excerpt.search(/\S/)) + 1,
        length: excerpt.trim().length,
        excerpt,
      };
    } else if (text.includes('\ufffd'))
      return this.#broken(at, 'this text is not UTF-8', 'save the file as UTF-8');
    return { kind: 'scalar', at, text, quoted };
  }

  /**
   * YAML splits an unquoted `f(a, b)` at its comma inside `[…]` or `{…}`. This marks the first piece as
   * broken, and drops the others.
   */
  *#unsplit<T>(
    { flow, items }: { flow?: boolean; items: T[] },
    parts: (item: T) => unknown[],
  ): Generator<[T, Tree | undefined]> {
    let open = 0;
    for (const item of items) {
      const inside = open > 0;
      if (flow)
        open = Math.max(
          0,
          parts(item).reduce((total: number, part) => total + openBrackets(part), open),
        );
      if (inside) continue;
      const first = open > 0 ? parts(item).findLast(isScalar) : undefined;
      const message = 'inside `{ }` or `[ ]`, YAML splits this expression at its comma';
      yield [
        item,
        first && this.#broken(this.#place(first), message, `${QUOTE}, as in \`["round_up(w, 16)", h]\``),
      ];
    }
  }

  #list(node: YAMLSeq, at: Location): Tree {
    const items = Array.from(
      this.#unsplit(node, (item) => [item]),
      ([item, broken]) => broken ?? this.#convert(item, at),
    );
    return { kind: 'list', at, items };
  }

  #map(node: YAMLMap, at: Location): Tree {
    const entries = new Map<string, Entry>();
    const written = new Set<string>();
    for (const [pair, broken] of this.#unsplit(node, ({ key, value }: Pair) => [key, value])) {
      if (!isScalar(pair.key) || pair.key.tag) {
        this.#faults.add(
          isScalar(pair.key) || isMap(pair.key) || isSeq(pair.key) ? this.#place(pair.key) : at,
          'a key is a plain name',
        );
        continue;
      }
      const [name, key] = [String(pair.key.value ?? ''), this.#place(pair.key)];
      const value = broken ?? this.#convert(pair.value, key);
      if (name === '<<' && pair.key.type === 'PLAIN') this.#merge(entries, value);
      else if (written.has(name)) this.#faults.add(key, `\`${name}\` stands twice in this map`);
      else entries.set(name, { name, key, value: value.kind === 'null' ? { ...value, at: key } : value });
      written.add(name);
    }
    return { kind: 'map', at, entries };
  }

  #merge(entries: Map<string, Entry>, value: Tree): void {
    for (const source of itemsOf(value)) {
      if (source.kind !== 'map' && source.kind !== 'broken')
        this.#faults.add(source.at, '`<<` merges a map, or a list of maps');
      for (const [name, entry] of source.kind === 'map' ? source.entries : [])
        if (!entries.has(name)) entries.set(name, entry);
    }
  }
}

/** Faults that leave the rest readable are added to `faults`; one past a limit is thrown. */
export function readYaml(file: string, source: string, faults: Faults): Tree {
  return new Reader(file, source, faults).read();
}
