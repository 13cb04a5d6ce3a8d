import type { FloatName } from '../../protocol/element.js';

/** Emits values with rounding errors added. `rounding.ts` implements it, and describes its members. */
interface Perturbation {
  head: string[];
  trial: string;
  apart(code: Code, body: () => void): void;
  variableFor(code: Code, key: object): string;
  operand(code: Code, value: string, source: FloatName | undefined, steps?: Steps): string;
  sum(
    code: Code,
    count: string,
    source: FloatName | undefined,
    loop: (add: (term: string) => void) => void,
  ): string;
  total(code: Code, value: string, count: string): string;
}

/** Where an operation's result jumps. A half may be rounded either way, but no other step moves for a value that is exact. */
export type Steps = 'anywhere' | 'at halves';

/** A run of consecutive iterations of a long loop, during which each indexed read stays on one page. */
export interface Stretch {
  /** The object that identifies the loop's index in terms. */
  index: object;
  /** The variables that hold the stretch's first index, its length, and the iterations done since it began. */
  first: string;
  length: string;
  iteration: string;
  /** Lines that run before the stretch. They may lower `length`. */
  head: string[];
  /** Lines that run before it, once `length` is final. */
  settled: string[];
  /** How many blocks are open in its body. Code in more than that runs only on a condition. */
  depth: number;
}

/** Short enough to count in 32 bits, and long enough that the set-up of each stretch is negligible. */
const LONGEST_STRETCH = 2 ** 16;
const FIRST_STRETCH = 16;
/** Each stretch repeats `#retyping`, so without a cap the code for many sums would grow quadratically. */
const MOST_RETYPED = 32;

/**
 * The body of a JavaScript function being generated. Nothing that a user wrote is pasted into it: names
 * become numbered variables, and words and messages are passed in by reference.
 */
export class Code {
  #lines: (string | string[])[] = [];
  #references = new Map<unknown, string>();
  /** For each open block, what has been computed in it. */
  #blocks = [new Map<object, string>()];
  #count = 0;
  #tallies: string[] = [];
  /**
   * Statements `x = +x` that tell V8 that the totals are doubles. Without them, a loop that is optimised
   * while it runs keeps the totals on the heap, which is slow.
   */
  #retyping: string[] = [];
  #open: (Stretch | undefined)[] = [];

  /** Set where loops have a limit on their iterations. Each loop calls it with its count before it starts. */
  spend: ((iterations: number) => void) | undefined;

  /** Set where a read of a float's poison must set the point's flag `poison`. */
  seeksPoison = false;
  /** Set while terms are emitted with rounding errors. */
  perturbation: Perturbation | undefined;

  /** The name by which generated code can use a value from outside it. */
  refer(value: unknown): string {
    const name = this.#references.get(value) ?? `r${this.#references.size}`;
    this.#references.set(value, name);
    return name;
  }

  line(text: string): void {
    this.#lines.push(text);
  }

  /** Declares a variable with this initial value, and returns its name. */
  declare(initial: string, into: (string | string[])[] = this.#lines): string {
    const name = `v${this.#count++}`;
    into.push(`let ${name} = ${initial};`);
    return name;
  }

  /** Declares a running total: a double that is visible in the whole function. */
  tally(): string {
    const name = `v${this.#count++}`;
    this.#tallies.push(name);
    if (this.#retyping.length < MOST_RETYPED) this.#retyping.push(`${name} = +${name};`);
    return name;
  }

  /** How many blocks are open. */
  get depth(): number {
    return this.#blocks.length;
  }

  /** Emits `head { … }`. */
  block(head: string, body: () => void): void {
    this.line(`${head} {`);
    this.#blocks.push(new Map());
    body();
    this.#blocks.pop();
    this.line('}');
  }

  /** Emits a block, whose body gets the statement that leaves it from within any loop. */
  escapable(body: (leave: string) => void): void {
    const label = `v${this.#count++}`;
    this.block(`${label}:`, () => body(`break ${label};`));
  }

  /** Emits a loop from 0 to `count` - 1. */
  loop(count: string, body: (index: string) => void): void {
    const index = `v${this.#count++}`;
    this.#open.push(undefined);
    this.block(`for (let ${index} = 0; ${index} < ${count}; ${index}++)`, () => body(index));
    this.#open.pop();
  }

  /** Like `loop`, but split into stretches. `index` identifies the loop's index in terms. */
  longLoop(count: string, index: object, body: (index: string) => void, from = '0'): void {
    const first = this.declare(from);
    this.block(`while (${first} < ${count})`, () => {
      // The first stretches are short, so that the lines between stretches have run before V8 optimises the
      // loop. V8 throws optimised code away when it reaches a line that has never run.
      const longest =
        this.#open.length > 0 ? LONGEST_STRETCH : `${first} - ${from} + ${FIRST_STRETCH}, ${LONGEST_STRETCH}`;
      const length = this.declare(`Math.min(${count} - ${first}, ${longest})`);
      const [head, settled]: [string[], string[]] = [[], []];
      this.#lines.push(head, settled, this.#retyping);
      this.loop(this.declare(`${length} | 0`), (iteration) => {
        this.#open[this.#open.length - 1] = {
          index,
          first,
          length,
          iteration,
          head,
          settled,
          depth: this.depth,
        };
        body(this.declare(`${first} + ${iteration}`));
      });
      this.line(`${first} += ${length};`);
    });
  }

  /** Set where the innermost loop is a long one. */
  get stretch(): Stretch | undefined {
    return this.#open.at(-1);
  }

  /**
   * Computes a value once for this block and those inside it. Otherwise `let` values that use each other
   * could make the code grow exponentially.
   */
  once(key: object, emit: () => string): string {
    const name = this.#blocks.findLast((block) => block.has(key))?.get(key) ?? this.declare(emit());
    this.#blocks.at(-1)?.set(key, name);
    return name;
  }

  /** Emits terms anew, with these errors or with none, whatever was computed for them before. */
  perturbedBy<T>(perturbation: Perturbation | undefined, body: () => T): T {
    const outer = { perturbation: this.perturbation, blocks: this.#blocks };
    if (perturbation === outer.perturbation) return body();
    [this.perturbation, this.#blocks] = [perturbation, this.#blocks.map(() => new Map())];
    if (perturbation) this.#lines.push(perturbation.head);
    const result = body();
    [this.perturbation, this.#blocks] = [outer.perturbation, outer.blocks];
    return result;
  }

  finish<F>(parameters: string): F {
    const lines = this.#tallies.map((name) => `let ${name} = 0;`);
    for (const line of this.#lines) lines.push(typeof line === 'string' ? line : line.join('\n'));
    const source = `'use strict'; return function (${parameters}) {\n${lines.join('\n')}\n};`;
    return new Function(...this.#references.values(), source)(...this.#references.keys());
  }
}
