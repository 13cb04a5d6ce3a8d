import { suggest } from '../../../core/expression/fault.js';
import { TYPE_NAMES } from '../../../core/protocol/element.js';

/** What to write for types that people copy from their kernels. */
const SPELLINGS: [written: RegExp, hint: string][] = [
  [/^unsigned +(char|short|int|long)$/, 'write `u$1`'],
  [/^unsigned$/, 'write `uint`'],
  [/^struct +(\w+)$/, 'write `$1` alone, and declare it under `structs`'],
  [/^bool$/, 'a `bool` is laid out as a `uchar`'],
  [/^enum\b.*/, 'an enum is laid out as an `int`'],
  [/^size_t$/, 'write `ulong`, or `uint` for a device with 32-bit addresses'],
  [/^.*\*$/, 'name the type of the elements, without `*`; in a struct, use an index in place of a pointer'],
  [/^(fp8|e4m3|e5m2)$/, 'keep 8-bit floats in `uchar`, and read them in a check with `e4m3` or `e5m2`'],
];

/** For a name that is neither a type nor one of `structs`. */
export function typeHint(name: string, structs: readonly string[]): string {
  const spelling = SPELLINGS.find(([written]) => written.test(name));
  if (spelling) return name.replace(...spelling);
  return suggest(name, [...TYPE_NAMES, ...structs]) ?? 'declare a struct under `structs`';
}
