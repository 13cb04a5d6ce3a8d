// A source's macros, and the file names that `#include MACRO` may stand for.

export interface Macro {
  /** Absent where it takes no arguments. */
  parameters?: string[];
  body: string;
}

/** All the definitions of a name. */
export type Definitions = (name: string) => Macro[];

const DEFINE = /^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(([^)\n]*)\))?(.*)/gm;
/** A name, with the arguments after it unless they hold a call of their own. */
const USE = /\b(\w+)(?=(\s*\(([^()]*)\))?)/g;
/** Macros that use themselves expand without end. A name with five macros in it has under a thousand stages. */
const MOST_STAGES = 5000;
const LONGEST_NAME = 4096;

function listed(text: string): string[] {
  return text.split(',').map((each) => each.trim());
}

export function macrosIn(text: string): Map<string, Macro[]> {
  const macros = new Map<string, Macro[]>();
  for (const [, name = '', parameters, body = ''] of text.matchAll(DEFINE)) {
    const macro = {
      parameters: parameters === undefined ? undefined : listed(parameters),
      body: body.trim(),
    };
    if (!macros.get(name)?.push(macro)) macros.set(name, [macro]);
  }
  return macros;
}

/** Whether a source defines a macro without asking whether it is defined already. */
export function overrides(text: string, name: string): boolean {
  return macrosIn(text).has(name) && !new RegExp(String.raw`(ifn?def|defined)[ \t(]+${name}\b`).test(text);
}

/** The text with every `#define` and `#undef` of a macro blanked, so that its lines keep their numbers. */
export function withoutMacro(text: string, name: string): string {
  // A comment that begins in the directive is part of it. One that the directive stands in must keep its end.
  const rest = String.raw`(?:\\\n|/\*[^]*?\*/|//(?:\\\n|(?!\*/).)*|(?!\*/).)*`;
  const lines = new RegExp(String.raw`^[ \t]*#[ \t]*(?:define|undef)[ \t]+${name}\b${rest}`, 'gm');
  return text.replace(lines, (found) => found.replace(/.+/g, ''));
}

/** The texts that one paste, or the expansion of one macro, makes of this one. */
function nextStages(text: string, definitions: Definitions): string[] {
  const expanded = [...text.matchAll(USE)].flatMap(({ 1: name = '', 2: call, 3: given = '', index }) =>
    definitions(name).flatMap(({ parameters, body }) => {
      const [before, after] = [text.slice(0, index), text.slice(index + name.length)];
      if (!parameters) return before + body + after;
      if (!call) return [];
      const values = listed(given);
      const value = (word: string): string =>
        word === '__VA_ARGS__' ? given : (values[parameters.indexOf(word)] ?? word);
      return before + body.replace(/\w+/g, value) + after.slice(call.length);
    }),
  );
  return [...expanded, text.replace(/\s*##\s*/g, '')];
}

/**
 * Expands the macros in every order and with each of their definitions, and takes every stage for a name. The
 * compiler's own result is among them, and the others seldom name a file.
 */
export function fileNamesOf(operand: string, definitions: Definitions): string[] {
  const stages = new Set([operand]);
  for (const text of stages) {
    if (stages.size > MOST_STAGES) break;
    for (const stage of nextStages(text, definitions)) if (stage.length < LONGEST_NAME) stages.add(stage);
  }
  const names = [...stages].map((text) => text.replace(/["<>#]/g, '').trim());
  return [...new Set(names)].filter((name) => name !== '');
}
