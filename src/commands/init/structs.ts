// The structs in a kernel's text.

import type { DeclaredMember, DeclaredStructs } from '../../core/protocol/messages.js';
import { withoutComments } from '../../core/protocol/source-text.js';

const ATTRIBUTE = /__attribute__\s*\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)/g;
const DECLARATOR = /^([\w ]*?) ?(\w+) ?((?:\[[^\]]+\] ?)*)$/;

/** Nothing where a member is more than a value or an array of values. */
function membersIn(body: string): DeclaredMember[] | undefined {
  const members = new Map<string, DeclaredMember>();
  for (const statement of body.split(';').filter((each) => each.trim())) {
    let type = '';
    for (const declarator of statement.split(',')) {
      const [, own, name, brackets = ''] = DECLARATOR.exec(declarator.trim()) ?? [];
      type ||= own ?? '';
      if (!name || !type) return undefined;
      members.set(name, { name, type, rank: brackets.split('[').length - 1 });
    }
  }
  return [...members.values()];
}

/** The structs that a source declares, under each of their names. All branches of an `#if` are read. */
export function declaredStructs(source: string): DeclaredStructs {
  const code = withoutComments(source).replaceAll('\\\n', ' ');
  const text = code
    .replace(/^[ \t]*#.*/gm, '')
    .replace(ATTRIBUTE, ' ')
    .replace(/\b(const|volatile)\b/g, ' ')
    .replace(/\s+/g, ' ');
  const structs: DeclaredStructs = new Map();
  const add = (name: string, bodies: DeclaredMember[][]): void => {
    if (bodies.length > 0) structs.set(name, [...new Set([...(structs.get(name) ?? []), ...bodies])]);
  };
  for (const [, typedef, tag, body = '', name] of text.matchAll(
    /\b(typedef )?struct ?(\w+)? ?\{([^{}]*)\} ?(\w+)?/g,
  )) {
    const members = membersIn(body);
    if (members && tag) add(`struct ${tag}`, [members]);
    if (members && typedef && name) add(name, [members]);
  }
  for (const [, old = '', name = ''] of text.matchAll(/\btypedef ((?:struct )?\w+) (\w+) ?;/g))
    add(name, structs.get(old) ?? []);
  for (const [, name = '', old = ''] of code.matchAll(
    /^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+((?:struct )?\w+)[ \t]*$/gm,
  ))
    add(name, structs.get(old) ?? []);
  return structs;
}
