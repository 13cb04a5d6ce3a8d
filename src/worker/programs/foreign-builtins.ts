// A file may hold kernels for several vendors. Those that need names which this compiler lacks are emptied, so that the others build.

import { placeOfLine } from '../opencl/build-log.js';
import { EMPTIED } from './refusals.js';

/** The words of Clang, of PoCL's linker and of NVIDIA's assembler. */
const LACKING =
  /(?:error[^\n]*(?:undeclared (?:identifier|function)|implicit declaration of function|Unresolved extern function) '|Cannot find symbol )(\w+)/g;
const ERROR_LINE = /^(?=.*error).*?:(\d+):\d+/gm;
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

/** A body's words. One that it calls is there with a `(` too, which tells a function from a variable of its name. */
function wordsIn(body: string): Set<string> {
  return new Set([...(body.match(/\w+/g) ?? []), ...(body.replace(/\s+\(/g, '(').match(/\w+\(/g) ?? [])]);
}

/** Those of these functions that have an error of the log on one of their lines. */
function withErrors(functions: Definition[], source: string, log: string): Definition[] {
  const lines = source.split('\n');
  const errors = Array.from(log.matchAll(ERROR_LINE), ([, line]) => Number(line));
  const lineAt = (offset: number): number =>
    placeOfLine(lines, source.slice(0, offset).split('\n').length).line;
  return functions.filter(({ from, to }) => {
    const [first, last] = [lineAt(from), lineAt(to)];
    return errors.some((line) => line >= first && line <= last);
  });
}

/** Nothing where the log names no such thing, or where no kernel would be left. */
export function withoutForeignKernels(
  source: string,
  log: string,
): { source: string; kernels: string[] } | undefined {
  // A kernel that was emptied for its local memory is not foreign.
  const lacking = Array.from(log.matchAll(LACKING), ([, name = '']) => name).filter(
    (name) => !source.includes(name + EMPTIED),
  );
  const plain = source.replace(COMMENT_OR_STRING, blank);
  const code = plain.replace(DIRECTIVE, blank);
  const functions = lacking.length > 0 ? functionsIn(code) : [];
  const users = [
    ...Array.from(plain.matchAll(MACRO), ([, name = '', body = '']) => ({ name, words: wordsIn(body) })),
    ...functions.map(({ name, from, to }) => ({ name: `${name}(`, words: wordsIn(code.slice(from, to)) })),
  ];
  /** The functions that lead to one of these words, also through macros and other functions. */
  const reaching = (wanted: string[]): Definition[] => {
    const found = new Set(wanted);
    // A set's loop also visits what is added meanwhile.
    for (const word of found) for (const { name, words } of users) if (words.has(word)) found.add(name);
    return functions.filter(({ name }) => found.has(`${name}(`));
  };
  // The text also has the branches that `#if` leaves out, so where the log gives lines, those decide.
  const suspects = reaching(lacking);
  const cited = withErrors(suspects, source, log);
  const emptied = cited.length > 0 ? reaching(cited.map(({ name }) => `${name}(`)) : suspects;
  const left = functions.some(
    (each) => each.isKernel && !emptied.includes(each) && !each.name.endsWith(EMPTIED),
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
