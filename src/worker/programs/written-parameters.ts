// A kernel's parameters as its source spells them, for drivers that do not describe them.

import { parseType } from '../../core/protocol/element.js';
import type { Parameter } from '../../core/protocol/messages.js';
import { withoutComments } from '../../core/protocol/source-text.js';

const SPACES = ['global', 'local', 'constant'] as const;
const QUALIFIER =
  /^(?:__)?(global|local|constant|private|const|volatile|restrict|read_only|write_only|read_write)(?:__)?$/;

/** Nothing unless it is qualifiers, one type and a name. */
function parse(declaration: string): Parameter | undefined {
  const spelled = declaration
    .replace(/(\w+)\s*\[\s*\w*\s*\]/, '* $1')
    .replace(/\b(short|long)\s+int\b/, '$1')
    .replace(/\bunsigned\s+(char|short|int|long)\b/, 'u$1')
    .replace(/\bunsigned\b/, 'uint');
  const [, front, star = '', name] =
    /^([\w\s]+?)(?:(\*)(?:\s*(?:const|(?:__)?restrict(?:__)?)\b)*\s*|\s+)(\w+)\s*$/.exec(spelled) ?? [];
  if (!front || !name) return undefined;
  const words = front.trim().split(/\s+/);
  const qualifiers = words.flatMap((word) => QUALIFIER.exec(word)?.[1] ?? []);
  const type = words.filter((word) => !QUALIFIER.test(word)).join(' ');
  if (!/^((struct|union|enum) )?\w+$/.test(type)) return undefined;
  if (/^image\w+_t$/.test(type))
    return { name, type, space: 'global', readOnly: !qualifiers.some((each) => each.includes('write')) };
  const space = SPACES.find((each) => qualifiers.includes(each));
  if (!star) return space ? undefined : { name, type, space: 'private', readOnly: false };
  const readOnly = space === 'constant' || qualifiers.includes('const');
  return space && { name, type: `${type}*`, space, readOnly };
}

/**
 * Nothing unless the source has one head for the kernel, with `count` parameters that no macro or `#if` obscures.
 * `takesMemory` asks the driver about a parameter whose type may be another name for a pointer.
 */
export function writtenParameters(
  source: string,
  kernel: string,
  count: number,
  takesMemory: (index: number) => boolean,
): Parameter[] | undefined {
  const heads = new RegExp(String.raw`\b${kernel}\s*\(([^{};]*)\)\s*\{`, 'g');
  const [only, ...others] = Array.from(withoutComments(source).matchAll(heads), ([, list = '']) => list);
  if (only === undefined || others.some((other) => other !== only)) return undefined;
  const text = withoutComments(source);
  const ahead = text.slice(0, text.search(heads));
  const depth = (directive: string): number => ahead.split(new RegExp(String.raw`#\s*${directive}`)).length;
  const isMacro = (word: string): boolean => new RegExp(String.raw`#\s*define\s+${word}\b`).test(text);
  if (/#\s*if\s+0\b/.test(ahead) && depth('if') > depth('endif')) return undefined;
  if (only.match(/\w+/g)?.some((word) => isMacro(word) && parseType(word))) return undefined;
  const parameters = only.split(',').map(parse);
  const isCertain = (parameter: Parameter | undefined, index: number): parameter is Parameter => {
    if (!parameter) return false;
    const { space, type } = parameter;
    return (
      space !== 'private' || type === 'sampler_t' || parseType(type) !== undefined || !takesMemory(index)
    );
  };
  return parameters.length === count && parameters.every(isCertain) ? parameters : undefined;
}
