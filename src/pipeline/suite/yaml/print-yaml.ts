// Prints a suite that is an object, in the layout of the manual's suites.

import { Document, type Node, Pair, Scalar, YAMLMap, YAMLSeq } from 'yaml';
import { parseType } from '../../../core/protocol/element.js';
import { literal } from '../literal.js';

/** A part of a suite. A number whose spelling matters, such as `2.0`, is a string. An undefined entry is left out. */
export type Item = string | number | bigint | boolean | null | undefined | Commented | Item[] | ItemMap;
export type ItemMap = { [key: string]: Item };

export class Commented {
  readonly item: Item;
  readonly comments: { above?: string[]; beside?: string; below?: string[] };

  constructor(item: Item, comments: Commented['comments']) {
    this.item = item;
    this.comments = comments;
  }
}

// yaml pads both `{ a: 1 }` and `[ 1 ]`, or neither, and a collection passes the choice on to those inside it.
class PaddedMap extends YAMLMap {
  override toString(...[context, ...rest]: Parameters<YAMLMap['toString']>): string {
    return super.toString(context && { ...context, flowCollectionPadding: ' ' }, ...rest);
  }
}

class TightList extends YAMLSeq {
  override toString(...[context, ...rest]: Parameters<YAMLSeq['toString']>): string {
    return super.toString(context && { ...context, flowCollectionPadding: '' }, ...rest);
  }
}

/** The parts of a benchmark that have a line for each entry. Any other collection stands on one line. */
const SECTIONS = new Set(['parameters', 'let', 'structs', 'buffers', 'run', 'validate']);

/** The end of a path from the suite's root, which starts at a part of `defaults` or of a benchmark. */
function withinBenchmark(path: string[]): string[] {
  return path.slice(path[0] === 'defaults' ? 1 : 2);
}

function isBlock(path: string[]): boolean {
  const [section, ...rest] = withinBenchmark(path);
  return !section || (SECTIONS.has(section) && rest.length <= (section === 'validate' ? 1 : 0));
}

/** Beyond the quotes that YAML needs, a suite needs some around a parameter's word, and around a bracket in a list. */
function scalarOf(text: string, path: string[]): Scalar {
  const isWord = withinBenchmark(path)[0] === 'parameters' && typeof literal(text) === 'string';
  const quoted = (isWord && !parseType(text)) || (text.includes('(') && !isBlock(path.slice(0, -1)));
  return Object.assign(new Scalar(text), { type: quoted ? Scalar.QUOTE_DOUBLE : undefined });
}

function collectionOf(collection: Item[] | ItemMap, path: string[]): YAMLMap | YAMLSeq {
  const node = Array.isArray(collection) ? new TightList() : new PaddedMap();
  const items = Object.values(collection);
  node.flow = items.length === 0 || (!isBlock(path) && !items.some((each) => each instanceof Commented));
  for (const [name, item] of Object.entries(collection)) {
    const key = node instanceof YAMLMap ? new Scalar(name) : undefined;
    const value = nodeOf(item, [...path, name], key);
    if (!value) continue;
    // A blank line sets each benchmark apart.
    if (key && (path[0] ?? name) === 'benchmarks' && path.length <= 1)
      key.spaceBefore = node.items.length > 0;
    (node.items as unknown[]).push(key ? new Pair(key, value) : value);
  }
  return node;
}

/** The comments of a map's entry go on its `key`, but for one that ends a value's line. */
function nodeOf(item: Item, path: string[], key?: Scalar): Node | undefined {
  if (item === undefined) return undefined;
  if (item === null || typeof item === 'boolean') return new Scalar(item);
  if (typeof item !== 'object') return scalarOf(String(item), path);
  if (!(item instanceof Commented)) return collectionOf(item, path);
  const node = nodeOf(item.item, path);
  if (!node) return undefined;
  const { above = [], beside, below = [] } = item.comments;
  const text = (lines: string[]): string => lines.map((line) => ` ${line}`).join('\n');
  (key ?? node).commentBefore = text(above);
  node.comment = text(below);
  if (beside) (key && 'items' in node && !node.flow ? key : node).comment = text([beside]);
  return node;
}

function print(node: Node | undefined): string {
  // Suites are read with the failsafe schema, so a string of digits needs no quotes.
  const document = new Document(node, { schema: 'failsafe', customTags: ['null', 'bool'] });
  return document.toString({ lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true });
}

export function printSuite(suite: ItemMap): string {
  return print(nodeOf(suite, []));
}

/** A value on one line, as it would stand in `args`. */
export function printArgument(item: Item): string {
  return print(nodeOf(item, ['defaults', 'run', 'args', '0'])).trimEnd();
}
