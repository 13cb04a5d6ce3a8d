// Seeded random structs, as a suite declares them and as OpenCL C does.

import fc from 'fast-check';

const SCALARS = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong', 'float', 'double'];

const member = fc.record({
  type: fc.tuple(fc.constantFrom(...SCALARS), fc.constantFrom('', '', '', '2', '3', '3', '4', '8', '16')),
  /** How far back the struct stands that it is in place of `type`. */
  back: fc.option(fc.integer({ min: 1, max: 4 }), { freq: 2 }),
  sizes: fc.oneof(fc.constant([]), fc.array(fc.integer({ min: 1, max: 3 }), { maxLength: 2 })),
});
const struct = fc.record({
  members: fc.array(member, { minLength: 1, maxLength: 6 }),
  packed: fc.constantFrom(false, false, true),
  aligned: fc.constantFrom(0, 0, 0, 0, 2, 8, 32, 256),
});

/** They come in families of five, and nest only within a family, which keeps them small. */
export function randomStructs(count: number) {
  const declared = fc.sample(struct, { seed: 1, numRuns: count }).map(({ members, packed, aligned }, at) => {
    const name = `S${at}`;
    const fields = members.map(({ type, back, sizes }, place) => {
      const nested = back !== null && back <= at % 5 && place % 2 === 0;
      const kept = nested ? sizes.slice(0, 1) : sizes;
      return [
        `f${place}`,
        nested ? `S${at - back}` : type.join(''),
        kept.map((size) => `[${size}]`).join(''),
      ];
    });
    const attributes = [...(packed ? ['packed'] : []), ...(aligned ? [`aligned(${aligned})`] : [])];
    const body = fields.map(([field, type, sizes]) => `${type} ${field}${sizes};`).join(' ');
    return {
      name,
      code: `typedef struct __attribute__((${attributes})) { ${body} } ${name};`,
      entry: {
        ...Object.fromEntries(fields.map(([field, type, sizes]) => [field, type + sizes])),
        ...(packed && { packed }),
        ...(aligned && { aligned }),
      },
    };
  });
  return {
    code: declared.map(({ code }) => code).join('\n'),
    structs: Object.fromEntries(declared.map(({ name, entry }) => [name, entry])),
  };
}
