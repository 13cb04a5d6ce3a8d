import type { Diagnostic } from '../protocol/diagnostic.js';
import type { ElementType } from '../protocol/element.js';
import type { Value } from '../protocol/expression.js';
import type { DeviceFacts } from '../stored/device.js';
import { constant, type Term } from './compiler/term.js';
import type { PagedContents } from './pages.js';

export type { Page, PagedContents } from './pages.js';

/** Generated code reads buffers in pages of 2^18 components: a megabyte of floats, which stays in cache. */
export const PAGE_BITS = 18;
export const PAGE = 2 ** PAGE_BITS;

export type Derivation = 'sort' | 'cumsum';

export interface BufferValue {
  kind: 'buffer';
  name: string;
  type: ElementType;
  /** In components, and in bytes. Unknown terms until the case and its device are known. */
  count: Term;
  bytes: Term;
  /** In elements, width first. It means nothing while `count` is unknown. */
  shape?: number[];
  /** Whether this is `old(buffer)`, which reads the starting contents. */
  old: boolean;
  /** Set for a field of a buffer of structs. `type` and `count` are then those of its components. */
  field?: string;
  /** The functions that have been applied to the contents, innermost first. */
  derived?: Derivation[];
  /** Set while its type is not known. It may then turn out to have any field. */
  untyped?: boolean;
  /** Set where an `if` chooses the buffer by something that is not known yet. */
  undecided?: boolean;
}

export interface ListValue {
  kind: 'list';
  items: Term[];
}

/** What a name or an expression can stand for. */
export type Operand = Term | BufferValue | ListValue;

/** A name that may not be used here, and why. `faults` is absent if they have already been reported. */
export interface Unusable {
  kind: 'unusable';
  faults?: Diagnostic[];
}

export type Binding = Operand | Unusable;

/** The functions by which a metric reads what a case's steps and checks came to. */
export type Measure = 'elapsed' | 'turns' | 'max_error' | 'error_norm';

export interface Structs {
  names: string[];
  /** One of `names`. Nothing while it depends on what is not known yet. */
  get(name: string): ElementType | undefined;
}

/** What expressions in a scope can use apart from names. */
export interface Environment {
  /** Unknown until a case is bound to a device. */
  device?: DeviceFacts;
  structs?: Structs;
  /** Set where buffers may be read. It is called only when code is emitted. */
  contents?: (buffer: BufferValue) => PagedContents;
  /**
   * Gives a hint for an undefined name. It throws instead if the name may belong to a definition that could
   * not be read.
   */
  explain?: (name: string) => string | undefined;
  /** Set in `where`, which is compiled once and then run for every case. */
  allCases?: boolean;
  /** Set in checks. */
  checking?: boolean;
  /** Set in metrics. Each gives what was measured under a name, or undefined for an unknown name. */
  measured?: Partial<Record<Measure, (name: string) => Term | undefined>>;
}

/** The names that an expression can reach. */
export class Scope {
  readonly environment: Environment;
  readonly #parent: Scope | undefined;
  readonly #names = new Map<string, Binding>();

  constructor(environment: Environment = {}, parent?: Scope) {
    this.environment = environment;
    this.#parent = parent;
  }

  child(environment?: Environment): Scope {
    return new Scope(environment ? { ...this.environment, ...environment } : this.environment, this);
  }

  /** The benchmark's own names, without the indices of any loop. */
  outermost(): Scope {
    let root: Scope = this;
    while (root.#parent) root = root.#parent;
    return new Scope(this.environment, root);
  }

  define(name: string, binding: Binding): this {
    this.#names.set(name, binding);
    return this;
  }

  defineValues(values: Iterable<readonly [string, Value]>): this {
    for (const [name, value] of values) this.define(name, constant(value));
    return this;
  }

  lookup(name: string): Binding | undefined {
    return this.#names.get(name) ?? this.#parent?.lookup(name);
  }

  names(): string[] {
    return [...(this.#parent?.names() ?? []), ...this.#names.keys()];
  }
}
