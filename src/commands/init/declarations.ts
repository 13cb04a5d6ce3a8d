// What the drafts of `init` and `capture` are both made of.

import { type ElementType, layoutOf, parseType, type Struct, typeName } from '../../core/protocol/element.js';
import { layOut } from '../../core/protocol/struct.js';
import { literal } from '../../pipeline/suite/literal.js';
import type { Item, ItemMap } from '../../pipeline/suite/yaml/print-yaml.js';
import { parameterFor } from './build-options.js';

/** The parameters for a work-group's size, by the number of dimensions. */
export const GROUP_NAMES = [['group'], ['gx', 'gy'], ['gx', 'gy', 'gz']];

/** Text for a field in which `$` would bring in a value. */
export function verbatim(text: string): string {
  return text.replaceAll('$', '$$$$');
}

/** A list, or its only item. */
export function listed(items: Item[]): Item {
  return items.length === 1 ? items[0] : items;
}

/** A map of these entries; nothing if there are none. */
export function section(entries: [string, Item][]): ItemMap | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function isWord(text: string): boolean {
  return typeof literal(text) === 'string';
}

/** The parameters, `let` values and structs of one benchmark, each under a name that nothing else in it has. */
export class Declarations {
  readonly #used: Set<string>;
  readonly #entries: Record<'parameters' | 'let' | 'structs', [string, Item][]> = {
    parameters: [],
    let: [],
    structs: [],
  };
  readonly #structNames = new Map<string, string>();
  readonly #defines: [macro: string, text: string][];

  /** Each macro with a value becomes a parameter, or a `let` value. */
  constructor(
    macros: Map<string, string>,
    reserved: string[] = [],
    part: 'parameters' | 'let' = 'parameters',
  ) {
    this.#used = new Set(['i', 'time', 'device', ...reserved]);
    this.#defines = [...macros].map(([macro, text]): [string, string] => {
      const { value, suffix } = parameterFor(text);
      return [
        macro,
        text &&
          `\${${this.declare(part, macro, part === 'let' && isWord(value) ? `'${value}'` : value)}}${suffix}`,
      ];
    });
  }

  /** Some of the macros, as `defines` or `redefines` lists them. */
  definesOf(chooses: (macro: string) => boolean): Item {
    const defines = this.#defines.filter(([macro]) => chooses(macro));
    const areNames = defines.length > 0 && defines.every(([macro, text]) => text === `\${${macro}}`);
    return areNames ? defines.map(([macro]) => macro) : section(defines);
  }

  /** The name, with a `_` added where it is taken, or where expressions or YAML reserve it. */
  fresh(wanted: string): string {
    const name = wanted.replace(/^\d|\W/g, '_');
    return this.#used.has(name) || /^(true|false|null)$/i.test(name) || parseType(name)
      ? this.fresh(`${name}_`)
      : name;
  }

  /** Gives each name once. */
  claim(wanted: string): string {
    const name = this.fresh(wanted);
    this.#used.add(name);
    return name;
  }

  /** Gives the name that the value got. */
  declare(part: 'parameters' | 'let' | 'structs', wanted: string, value: Item): string {
    const name = this.claim(wanted);
    this.#entries[part].push([name, value]);
    return name;
  }

  /** A type's name in the suite. A struct is declared when it is first asked for. */
  typeName(type: ElementType): string {
    if (!type.struct) return typeName(type);
    const key = JSON.stringify(type.struct);
    const name = this.#structNames.get(key) ?? this.#declareStruct(type.struct);
    this.#structNames.set(key, name);
    return name;
  }

  #declareStruct({ name, members, alignment }: Struct): string {
    const entries = members.map((each): [string, Item] => [
      each.name,
      this.typeName(each.type) + each.dimensions.map((size) => `[${size}]`).join(''),
    ]);
    const plain = layOut(name, members, false).struct as Struct;
    const packed =
      plain.alignment > alignment || plain.members.some(({ offset }, at) => offset !== members[at]?.offset);
    if (packed) entries.push(['packed', true]);
    if (alignment > layoutOf(layOut(name, members, packed)).alignment) entries.push(['aligned', alignment]);
    return this.declare('structs', name, section(entries));
  }

  /** All that is declared so far, as parts of a benchmark. */
  get parts(): Record<'parameters' | 'defines' | 'let' | 'structs', Item> {
    const { parameters, let: values, structs } = this.#entries;
    return {
      parameters: section(parameters),
      defines: this.definesOf(() => true),
      let: section(values),
      structs: section(structs),
    };
  }
}
