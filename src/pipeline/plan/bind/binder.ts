import { resolve } from 'node:path';
import { choicesOf, type Term } from '../../../core/expression/compiler/term.js';
import { evaluate, toWhole } from '../../../core/expression/evaluate.js';
import { alreadyReported, suggest, textOf } from '../../../core/expression/fault.js';
import type { Binding, Scope } from '../../../core/expression/scope.js';
import { nameFault } from '../../../core/expression/syntax/names.js';
import { parse } from '../../../core/expression/syntax/parse.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import { type ElementType, parseType } from '../../../core/protocol/element.js';
import { InputError } from '../../../core/protocol/errors.js';
import { type Expression, spell, type Value } from '../../../core/protocol/expression.js';
import type { Warning } from '../../../core/stored/results.js';
import type { Faults } from '../../suite/faults.js';
import type { Files } from '../../suite/files.js';
import { withLocation } from '../../suite/load.js';
import type { Named, Path, Text } from '../../suite/model-parts.js';
import { typeHint } from './type-hint.js';

const REFERENCE = /\$(?:\$|\{([^}]*)\}|([\p{L}_][\p{L}\p{M}\p{N}_]*))?/gu;

/** Of the files that one path can name on different devices, this many are looked for. */
const MOST_CANDIDATES = 64;

/** What the parts of one binding share. */
export interface BindingState {
  files: Files;
  faults: Faults;
  /** Set while the benchmark is checked apart from any case: steps that no case performs are visited too. */
  allBranches: boolean;
  /** Whether something could not be worked out without a device or a case. */
  open: boolean;
  /** How many steps have been unrolled. */
  steps: number;
  /** What is allowed, but probably a mistake. */
  warnings?: Warning[];
  /** Whether the middle iterations of a long loop may be skipped, and whether any were. */
  skim?: boolean;
  skimmed?: boolean;
}

export function allKnown<T>(values: (T | undefined)[] | undefined): T[] | undefined {
  return values?.includes(undefined) ? undefined : (values as T[] | undefined);
}

function divisionHint(expression: Expression): string | undefined {
  const node = parse(expression);
  if (node.type !== 'binary' || node.operator !== '/') return undefined;
  const [a, b] = [textOf(node.left), textOf(node.right)];
  return `add \`where: [${a} % ${b} == 0]\`, or write \`ceil_div(${a}, ${b})\``;
}

/**
 * Works out a benchmark's fields in a scope. Each method gives nothing where the field is faulty, which it
 * reports, or where it needs what is not known yet. So one walk checks a suite, plans a case without a
 * device, and makes its job.
 */
export class Binder {
  readonly scope: Scope;
  readonly shared: BindingState;

  constructor(scope: Scope, shared: BindingState) {
    this.scope = scope;
    this.shared = shared;
  }

  within(scope: Scope): Binder {
    return new Binder(scope, this.shared);
  }

  attempt<T>(work: () => T | undefined): T | undefined {
    const { faults } = this.shared;
    const before = faults.count;
    const result = faults.attempt(work);
    if (result === undefined && faults.count === before) this.shared.open = true;
    return result;
  }

  /** Whether the name is free for use. */
  claim({ name, at }: Named): boolean {
    const fault = nameFault(name, this.scope);
    if (fault) this.shared.faults.add(at, fault, 'choose another name');
    return !fault;
  }

  define(named: Named, binding: Binding | undefined): void {
    if (this.claim(named)) this.scope.define(named.name, binding ?? { kind: 'unusable' });
  }

  number(expression: Expression): bigint | number | undefined {
    return this.attempt(() => evaluate(expression, this.scope, 'number') as bigint | number | undefined);
  }

  /** A finite number that is not negative. */
  amount(expression: Expression, what: string): number | undefined {
    return this.attempt(() => {
      const value = this.number(expression);
      if (value === undefined) return undefined;
      return value >= 0 && Number.isFinite(Number(value))
        ? Number(value)
        : fail(
            expression.at,
            `\`${expression.text}\` is ${value}, but ${what} is a finite number, 0 or more`,
          );
    });
  }

  whole(
    expression: Expression,
    what: string,
    least: number,
    most: number = Number.MAX_SAFE_INTEGER,
  ): number | undefined {
    return this.attempt(() => {
      const value = this.number(expression);
      if (value === undefined) return undefined;
      const whole = toWhole(
        value,
        expression,
        what,
        typeof value === 'number' ? divisionHint(expression) : undefined,
      );
      if (whole >= least && whole <= most) return Number(whole);
      return fail(
        expression.at,
        `\`${expression.text}\` is ${whole}, but ${what} is ${whole < least ? `at least ${least}` : `at most ${most}`}`,
      );
    });
  }

  /** An absent condition is `otherwise`. */
  condition(expression: Expression | undefined, otherwise: boolean): boolean | undefined {
    return expression
      ? this.attempt(() => evaluate(expression, this.scope, 'condition') as boolean | undefined)
      : otherwise;
  }

  text({ text, at, broken }: Text): string | undefined {
    return this.attempt(() => {
      if (broken) throw alreadyReported();
      let known = true;
      const result = text.replace(REFERENCE, (all, braced?: string, bare?: string) => {
        if (all === '$$') return '$';
        const name =
          braced ?? bare ?? fail(at, 'a `$` stands before no name', 'write `$$` for a dollar sign');
        const binding = this.scope.lookup(name);
        if (binding?.kind === 'unusable') throw alreadyReported();
        if (!binding || binding.kind === 'buffer' || binding.kind === 'list') {
          fail(
            at,
            `\`${name}\` is not a parameter or \`let\` value`,
            (!binding && this.scope.environment.explain?.(name)) ||
              suggest(
                name,
                this.scope.names().filter((other) => other !== name),
              ),
          );
        }
        known &&= binding.constant !== undefined;
        return known ? spell(binding.constant as Value) : '';
      });
      return known ? result : undefined;
    });
  }

  /** Reads a text further, once its names are replaced. */
  parsed<T>(text: Text, read: (value: string) => T | undefined): T | undefined {
    const value = this.text(text);
    return value === undefined ? undefined : this.attempt(() => read(value));
  }

  /**
   * Reads the file that a path names. Where the path waits for a device, this reads every file that it may
   * come to name, so that the plan's hashes cover them, and gives nothing.
   */
  file<T>(path: Path, read: (absolute: string, files: Files) => T | undefined): T | undefined {
    const { files, faults, allBranches } = this.shared;
    const before = faults.count;
    const name = this.text(path);
    const located = (spelling: string): string => files.provided(resolve(path.folder, spelling));
    if (name !== undefined)
      return this.attempt(() => withLocation(path.at, () => read(located(name), files)));
    for (const candidate of allBranches || faults.count > before ? [] : this.spellings(path.text)) {
      try {
        read(located(candidate), files.candidates);
      } catch (error) {
        // A file that is missing or invalid is a fault only on a device that chooses it.
        if (!(error instanceof InputError)) throw error;
      }
    }
    return undefined;
  }

  /** Every value that a text can have, where each of its names has a few known values. */
  spellings(text: string): string[] {
    let texts = [''];
    let end = 0;
    for (const { 0: all, 1: braced, 2: bare, index } of text.matchAll(REFERENCE)) {
      const term = this.scope.lookup(braced ?? bare ?? '') as Term | undefined;
      const values = all === '$$' ? ['$'] : ((term && choicesOf(term)) ?? []);
      const between = text.slice(end, index);
      texts = texts
        .flatMap((head) => values.map((value) => head + between + spell(value)))
        .slice(0, MOST_CANDIDATES);
      end = index + all.length;
    }
    return texts.map((head) => head + text.slice(end));
  }

  /** An absent text means the first of the choices. */
  choice<const T extends string>(text: Text | undefined, choices: readonly T[]): T | undefined {
    if (!text) return choices[0];
    return this.parsed(text, (value) => {
      const found = choices.find((each) => each === value.replaceAll('_', '-'));
      return (
        found ?? fail(text.at, `\`${value}\` is not one of ${choices.join(', ')}`, suggest(value, choices))
      );
    });
  }

  type(text: Text): ElementType | undefined {
    const { structs } = this.scope.environment;
    return this.parsed(text, (name) => {
      if (structs?.names.includes(name) && !parseType(name)) return structs.get(name);
      return (
        parseType(name) ??
        fail(
          text.at,
          `\`${name}\` is not an OpenCL scalar or vector type${structs?.names.length ? ', or one of `structs`' : ''}`,
          typeHint(name, structs?.names ?? []),
        )
      );
    });
  }
}
