// What a kernel's text suggests of its use. These are guesses: only signatures come from the compiler.

import { withoutComments } from '../../core/protocol/source-text.js';

/** A larger factor in an index is taken to be a size or a hash constant, not a count of components. */
const WIDEST_STRIDE = 16;

export class KernelText {
  /** The whole file, without comments. */
  readonly #file: string;
  /** The kernel's body; or the whole file, if a macro or a header declares the kernel. */
  readonly body: string;
  /** Where it stands in the file. */
  readonly start: number;

  constructor(source: string, kernel: string) {
    this.#file = withoutComments(source);
    const head = new RegExp(String.raw`\b${kernel}\s*\([^{};]*\{`).exec(this.#file);
    this.start = head?.index ?? 0;
    this.body = head ? KernelText.#block(this.#file.slice(head.index + head[0].length)) : this.#file;
  }

  static #block(text: string): string {
    let depth = 1;
    for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
      depth += brace === '{' ? 1 : -1;
      if (depth === 0) return text.slice(0, index);
    }
    return text;
  }

  /** How many dimensions its work-item functions ask about. */
  get dimensions(): number {
    const asked = (text: string): number[] =>
      Array.from(text.matchAll(/get_(?:global|group|local)_id\s*\(\s*([012])/g), ([, at]) => Number(at) + 1);
    const own = asked(this.body);
    const delegates = own.length === 0 && /\w\s*\(/.test(this.body);
    return Math.max(1, ...(delegates ? asked(this.#file) : own));
  }

  /** Whether a loop counts up to a name, one at a time or in tiles, rather than striding over the whole launch. */
  loopsTo(name: string): boolean {
    const headers = this.body.match(/\b(?:for|while)\s*\(.*/g) ?? [];
    const bound = new RegExp(String.raw`[<>]=?[^;]*\b${name}\b`);
    return headers.some((header) => bound.test(header) && !/\+=\s*get_global_size/.test(header));
  }

  /**
   * Whether a name is the limit of some variable, as in `i < name`, `i % name` or `min(i, name)`: `below` where
   * the variable stays below it, and `up to` where it may equal it.
   */
  limit(name: string): 'below' | 'up to' | undefined {
    const own = String.raw`(?:\(\w+\)\s*)?(?:\w+\.)?\b${name}\b`;
    const has = (pattern: string): boolean => new RegExp(pattern).test(this.body);
    const compared = (after: string, before: string): boolean =>
      has(
        String.raw`(?:[A-Za-z_]\w*|\)|[-+]\s*\d+)\s*(?:${after})\s*\(?\s*${own}|${own}\s*(?:${before})\s*[A-Za-z_(]`,
      );
    if (compared('<|>=|%', '>|<=') || has(String.raw`\b(?:min|clamp)\s*\([^;]*,\s*${own}\s*-\s*1`))
      return 'below';
    const reaches = compared('<=|>', '>=|<') || has(String.raw`\b(?:min|clamp)\s*\([^;]*,\s*${own}\s*\)`);
    // A name that is also negated is a radius around an index, not a size.
    return reaches && !has(String.raw`[=(]\s*-\s*${own}`) ? 'up to' : undefined;
  }

  /** Whether a name is a factor anywhere, as a row's length is. */
  multipliesBy(name: string): boolean {
    return new RegExp(String.raw`[\w)]\s*\*\s*${name}\b|\b${name}\s*\*`).test(this.body);
  }

  /** How many elements of a buffer each work-item covers: 4 for `a[4 * i + 3]` or `vload4(i, a)`. */
  strideOf(name: string): number {
    const patterns = [
      String.raw`\b${name}\s*\[[^\]]*?\b(\d+)\s*\*`,
      String.raw`\b${name}\s*\[[^\]]*?\*\s*(\d+)`,
      String.raw`\bv(?:load|store)\D*?(\d+)\w*\s*\([^;]*?,\s*${name}\b`,
    ];
    const found = patterns.flatMap((pattern) =>
      Array.from(this.body.matchAll(new RegExp(pattern, 'g')), ([, factor]) => Number(factor)),
    );
    return Math.max(1, ...found.filter((factor) => factor <= WIDEST_STRIDE));
  }

  /** Whether a buffer is only ever assigned to. */
  onlyWrites(name: string): boolean {
    const count = (after: string): number =>
      this.body.split(new RegExp(String.raw`\b${name}\b${after}`)).length - 1;
    return count('') > 0 && count('') === count(String.raw`\s*\[[^;=]*\]\s*=(?!=)`);
  }

  /** Whether the pointer is indexed by what an atomic returned, so that the order of its elements is the device's. */
  isAppendedTo(name: string): boolean {
    const atomic = String.raw`atom(?:ic)?_(?:inc|add|fetch_add)\w*`;
    const tickets = this.body.matchAll(new RegExp(String.raw`(\w+)\s*=[^=;,]*\b${atomic}`, 'g'));
    const places = [atomic, ...Array.from(tickets, ([, ticket]) => ticket)].join('|');
    return new RegExp(String.raw`\b${name}\s*\[[^\];]*\b(?:${places})\b[^;=]*=(?!=)`).test(this.body);
  }

  /** The first wider type that a pointer to bytes is cast to. */
  castOf(name: string): string | undefined {
    const casts = new RegExp(
      String.raw`\(\s*(?:(?:_*global|const)\s+)+(?!u?char\b|void\b)(\w+)(?:\s+const)?\s*\*\s*\)[^;,=]*?\b${name}\b`,
    );
    return casts.exec(this.body)?.[1];
  }

  /** Whether a pointer is cast to bytes, as it is to add an offset in those. */
  isCastToBytes(name: string): boolean {
    return new RegExp(String.raw`char[\s\w]*\*[\s\w]*\)[\s(]*${name}\b`).test(this.body);
  }

  /** The kind of channel that an image is read or written as. */
  channelOf(name: string): string {
    const use = (of: string): string | undefined =>
      new RegExp(String.raw`(?:read|write)_image(f|h|i|ui)\s*\(\s*${of}`).exec(this.body)?.[1];
    const suffix = use(`${name}\\b`) ?? use('');
    return { ui: 'uint', i: 'int', h: 'half' }[suffix ?? ''] ?? 'float';
  }
}
