// A file may hold kernels for several vendors. Those that need names which this compiler lacks are emptied, so that the others build.

import { EMPTIED } from './refusals.js';

/** The words of Clang, of PoCL's linker and of NVIDIA's assembler. */
const LACKING =
  /(?:error[^\n]*(?:undeclared (?:identifier|function)|implicit declaration of function|Unresolved extern function) '|Cannot find symbol )(\w+)/g;
const MACRO = /^[ \t]*#[ \t]*define[ \t]+(\w+)((?:.*\\\n)*.*)/gm;
const DIRECTIVE = /^[ \t]*#(?:.*\\\n)*.*/gm;
const LINE = new RegExp(`(${DIRECTIVE.source})|.+`, 'gm');
const COMMENT_OR_STRING = /"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[\s\S]*?\*\//g;

interface Definition {
  name: string;
  isKernel: boolean;
  /** Offsets into the source: after its name, after its opening brace, and at its closing one. */
  named: number;
  from: number;
  to: number;
}

function blank(text: string): string {
  return text.replace(/./g, ' ');
}

/** `code` has no comments, strings or directives. */
function functionsIn(code: string): Definition[] {
  const found: Definition[] = [];
  let [depth, start, from] = [0, 0, 0];
  for (const { 0: mark, index } of code.matchAll(/[{};]/g)) {
    if (mark === '{' && depth++ === 0) from = index + 1;
    if (mark === '}' && --depth === 0) {
      const head = code.slice(start, from);
      const name = /\)\s*\{$/.test(head)
        ? /(?<=(?:\bvoid|\w|\*)\s*)\b(?!__attribute__)\w+(?=\s*\((?:[^()]|\([^()]*\))*\)\s*\{$)/.exec(head)
        : null;
      if (name)
        found.push({
          name: name[0],
          isKernel: /\b(__)?kernel\b/.test(head),
          named: start + name.index + name[0].length,
          from,
          to: index,
        });
    }
    if (depth === 0) start = index + 1;
  }
  return found;
}

/** Nothing where the log names no such thing, or where no kernel would be left. */
export function withoutForeignKernels(
  source: string,
  log: string,
): { source: string; kernels: string[] } | undefined {
  const named = Array.from(log.matchAll(LACKING), ([, name]) => name);
  // A kernel that was emptied for its local memory is not foreign.
  const lacking = new Set(named.filter((name) => !source.includes(name + EMPTIED)));
  const plain = source.replace(COMMENT_OR_STRING, blank);
  const code = plain.replace(DIRECTIVE, blank);
  const functions = lacking.size > 0 ? functionsIn(code) : [];
  const users = [
    ...Array.from(plain.matchAll(MACRO), ([, name = '', body = '']) => ({ name, body })),
    ...functions.map(({ name, from, to }) => ({ name, body: code.slice(from, to) })),
  ].map(({ name, body }) => ({ name, words: new Set(body.match(/\w+/g)) }));
  // A set's loop also visits what is added meanwhile.
  for (const missing of lacking)
    for (const { name, words } of users) if (words.has(missing as string)) lacking.add(name);
  const emptied = functions.filter(({ name }) => lacking.has(name));
  const left = functions.some(
    ({ name, isKernel }) => isKernel && !lacking.has(name) && !name.endsWith(EMPTIED),
  );
  if (emptied.length === 0 || !left) return undefined;
  const text = emptied.reduceRight((rest, { named, from, to }) => {
    // Directives stay, since they may hold for what follows, and so do the numbers of the lines.
    const body = source
      .slice(from, to)
      .replace(COMMENT_OR_STRING, (found) => (found[0] === '"' ? found : blank(found)))
      .replace(LINE, '$1');
    return `${rest.slice(0, named)}${EMPTIED}${rest.slice(named, from)} for (;;);${body}${rest.slice(to)}`;
  }, source);
  return { source: text, kernels: emptied.flatMap(({ name, isKernel }) => (isKernel ? name : [])) };
}
