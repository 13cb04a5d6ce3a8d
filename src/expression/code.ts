/**
 * The body of a JavaScript function being generated. Nothing that a user wrote is pasted into it: names
 * become numbered variables, and words and messages are passed in by reference.
 */
export class Code {
  #lines: string[] = [];
  #references = new Map<unknown, string>();
  /** For each open block, what has been computed in it. */
  #blocks = [new Map<object, string>()];
  #count = 0;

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
  declare(initial: string): string {
    const name = `v${this.#count++}`;
    this.line(`let ${name} = ${initial};`);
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
    this.block(`for (let ${index} = 0; ${index} < ${count}; ${index}++)`, () => body(index));
  }

  /** Computes something once for this block and those inside it, so that chained `let` values stay linear. */
  once(key: object, emit: () => string): string {
    const name = this.#blocks.findLast((block) => block.has(key))?.get(key) ?? this.declare(emit());
    this.#blocks.at(-1)?.set(key, name);
    return name;
  }

  finish<F>(parameters: string): F {
    const source = `'use strict'; return function (${parameters}) {\n${this.#lines.join('\n')}\n};`;
    return new Function(...this.#references.values(), source)(...this.#references.keys());
  }
}
