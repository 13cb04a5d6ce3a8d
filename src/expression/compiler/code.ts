/** A part of a long loop, within which each read that moves with the index stays on one page. */
export interface Stretch {
  /** What stands for the loop's index in terms. */
  index: object;
  /** The variables that hold the stretch's first index, its length, and the turns taken since it began. */
  first: string;
  length: string;
  turn: string;
  /** Lines that run before it. They may lower `length`. */
  head: string[];
}

/** Short enough to count in 32 bits, and long enough that what runs before a stretch costs nothing. */
const LONGEST_STRETCH = 2 ** 16;
const FIRST_STRETCH = 16;
/** Each stretch names them all, so a check with thousands of sums would grow with their square. */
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
  /** V8 optimises a loop while it runs, and then boxes every double whose type it was not shown. */
  #retyping: string[] = [];
  #open: (Stretch | undefined)[] = [];

  /** Set where loops draw on an allowance: it is called with the turns that each is about to take. */
  spend: ((turns: number) => void) | undefined;

  /** A name for a value of the host program. */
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

  /** Declares a double, in sight of the whole function, that loops add to. */
  tally(): string {
    const name = `v${this.#count++}`;
    this.#tallies.push(name);
    if (this.#retyping.length < MOST_RETYPED) this.#retyping.push(`${name} = +${name};`);
    return name;
  }

  /** Emits `head { … }`. */
  block(head: string, body: () => void): void {
    this.line(`${head} {`);
    this.#blocks.push(new Map());
    body();
    this.#blocks.pop();
    this.line('}');
  }

  /** Emits a loop over 0 below `count`. */
  loop(count: string, body: (index: string) => void): void {
    const index = `v${this.#count++}`;
    this.#open.push(undefined);
    this.block(`for (let ${index} = 0; ${index} < ${count}; ${index}++)`, () => body(index));
    this.#open.pop();
  }

  /** As `loop`, in stretches. `index` is what stands for the loop's index in terms. */
  longLoop(count: string, index: object, body: (index: string) => void, from = '0'): void {
    const first = this.declare(from);
    this.block(`while (${first} < ${count})`, () => {
      // V8 discards optimised code that reaches a line it has never seen run, so it sees a few stretches first.
      const longest =
        this.#open.length > 0 ? LONGEST_STRETCH : `${first} + ${FIRST_STRETCH}, ${LONGEST_STRETCH}`;
      const length = this.declare(`Math.min(${count} - ${first}, ${longest})`);
      const head: string[] = [];
      this.#lines.push(head, this.#retyping);
      this.loop(this.declare(`${length} | 0`), (turn) => {
        this.#open[this.#open.length - 1] = { index, first, length, turn, head };
        body(this.declare(`${first} + ${turn}`));
      });
      this.line(`${first} += ${length};`);
    });
  }

  /** Set where the innermost loop is a long one. */
  get stretch(): Stretch | undefined {
    return this.#open.at(-1);
  }

  /** Computes something once for this block and those inside it, so that chained `let` values stay linear. */
  once(key: object, emit: () => string): string {
    const name = this.#blocks.findLast((block) => block.has(key))?.get(key) ?? this.declare(emit());
    this.#blocks.at(-1)?.set(key, name);
    return name;
  }

  finish<F>(parameters: string): F {
    const lines = [...this.#tallies.map((name) => `let ${name} = 0;`), ...this.#lines.flat()];
    const source = `'use strict'; return function (${parameters}) {\n${lines.join('\n')}\n};`;
    return new Function(...this.#references.values(), source)(...this.#references.keys());
  }
}
