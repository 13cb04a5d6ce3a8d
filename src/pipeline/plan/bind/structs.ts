// A benchmark's structs. Each is laid out when it is first asked for, since a `let` value may take a
// struct's size, and a struct an array's size from a `let` value.

import { alreadyReported } from '../../../core/expression/fault.js';
import type { Structs } from '../../../core/expression/scope.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import { type ElementType, type Member, parseType, sizeOf } from '../../../core/protocol/element.js';
import { layOut } from '../../../core/protocol/struct.js';
import type { StructSpec } from '../../suite/model.js';
import type { Named } from '../../suite/model-parts.js';
import { allKnown, type Binder } from './binder.js';

/** Far above what fits a work-item's registers or a kernel's arguments, and within a page of a fill. */
const MAX_BYTES = 2 ** 16;
/** The levels of structs within a struct. */
const MAX_DEPTH = 32;

const IDENTIFIER = /^[A-Za-z_]\w*$/;
const ARRAY = /^([^[\]]*)((?:\[[^[\]]+\]\s*)*)$/;

function requireIdentifier({ name, at }: Named): void {
  if (!IDENTIFIER.test(name))
    fail(
      at,
      `\`${name}\` is not a name in OpenCL C`,
      'write an array as `name: "float[3]"`, and names in letters, digits and `_`',
    );
}

function bindMember(
  member: StructSpec['members'][number],
  binder: Binder,
): Omit<Member, 'offset'> | undefined {
  return binder.parsed(member.type, (text) => {
    requireIdentifier(member);
    const { at } = member.type;
    const [, element = '', sizes = ''] =
      ARRAY.exec(text) ?? fail(at, `\`${text}\` is not a type`, 'write an array as `"float[3]"`');
    const type = binder.type({ text: element.trim(), at });
    const dimensions = allKnown(
      [...sizes.matchAll(/\[(.*?)\]/g)].map(([, size = '']) =>
        binder.whole({ text: size, at }, "an array's size", 1, MAX_BYTES),
      ),
    );
    return type && dimensions && { name: member.name, type, dimensions };
  });
}

function bindStruct(spec: StructSpec, binder: Binder): ElementType | undefined {
  const { name, at } = spec;
  requireIdentifier(spec);
  if (parseType(name)) fail(at, `\`${name}\` is a type of OpenCL's own`, 'choose another name');
  const members = allKnown(spec.members.map((member) => bindMember(member, binder)));
  const packed = binder.condition(spec.packed, false);
  const aligned = spec.aligned ? binder.whole(spec.aligned, 'an alignment', 1, MAX_BYTES) : 1;
  if (spec.aligned && aligned && aligned & (aligned - 1))
    fail(spec.aligned.at, `an alignment is a power of two, and ${aligned} is not`);
  if (spec.members.length === 0) throw alreadyReported();
  if (!members || packed === undefined || !aligned) return undefined;
  const type = layOut(name, members, packed, aligned);
  if (sizeOf(type) > MAX_BYTES)
    fail(
      at,
      `\`${name}\` has ${sizeOf(type)} bytes, and the limit is ${MAX_BYTES}`,
      'keep large arrays in buffers of their own',
    );
  return type;
}

export class StructTable implements Structs {
  readonly names: string[];
  readonly #specs: Map<string, StructSpec>;
  readonly #binder: () => Binder;
  readonly #known = new Map<string, ElementType | 'faulty' | undefined>();
  /** The structs that are being laid out, outermost first. */
  readonly #around: string[] = [];
  /** The levels of structs within each that is laid out. */
  readonly #depths = new Map<string, number>();
  #tooDeep = false;

  /** `binder` has the parameters and the `let` values in its scope. */
  constructor(specs: StructSpec[], binder: () => Binder) {
    this.names = specs.map(({ name }) => name);
    this.#specs = new Map(specs.map((spec) => [spec.name, spec]));
    this.#binder = binder;
  }

  /** A long chain passes the limit many times, and is one fault. */
  #refuseDepth({ at }: StructSpec): never {
    if (this.#tooDeep) throw alreadyReported();
    this.#tooDeep = true;
    fail(at, `structs nest deeper than ${MAX_DEPTH} levels`, 'link structs by an index');
  }

  /** The structs within it may have been laid out earlier, so `#around` does not show its whole depth. */
  #layOut(spec: StructSpec, binder: Binder): ElementType | undefined {
    const type = bindStruct(spec, binder);
    const inner = (type?.struct?.members ?? []).flatMap((member) => member.type.struct?.name ?? []);
    const depth = inner.reduce((most, name) => Math.max(most, (this.#depths.get(name) ?? 0) + 1), 0);
    if (depth > MAX_DEPTH) this.#refuseDepth(spec);
    this.#depths.set(spec.name, depth);
    return type;
  }

  get(name: string): ElementType | undefined {
    const spec = this.#specs.get(name) as StructSpec;
    if (this.#around.includes(name))
      fail(
        spec.at,
        `\`${name}\` contains itself: ${[...this.#around, name].join(' → ')}`,
        'link structs by an index',
      );
    if (this.#around.length > MAX_DEPTH) this.#refuseDepth(spec);
    if (!this.#known.has(name)) {
      const binder = this.#binder();
      const before = binder.shared.faults.count;
      this.#around.push(name);
      const type = binder.attempt(() => this.#layOut(spec, binder));
      this.#around.pop();
      this.#known.set(name, binder.shared.faults.count > before ? 'faulty' : type);
    }
    const type = this.#known.get(name);
    if (type === 'faulty') throw alreadyReported();
    return type;
  }
}
