// The slips that a kernel's author makes, applied to a kernel's text.

/** The text of a kernel from its name to its closing brace, which the shipped kernels put at the start of a line. */
export function kernelIn(source: string, name: string) {
  return (new RegExp(`\\b${name}\\([^{;]*\\{\\n.*?\\n\\}`, 's').exec(source) as RegExpExecArray)[0];
}

const TERM = String.raw`[\w.]+(?:\[[^\]]*\]|\([^()]*\))?`;
const GROUP = 'get_group_id(0) == get_num_groups(0)';

/** For each slip, the places where it can be made and what it puts there. Whole groups return, for their barriers' sake. */
const SLIPS: [string, RegExp, string][] = [
  ['a dropped term', new RegExp(String.raw` [+-] (?:${TERM} \* )*${TERM}(?=[;,)\]]| [+-] )`, 'g'), ''],
  // `keys` is a pointer, and could not take a number.
  ['a dropped term', /(?<!keys) \+= (?=[^;{]*;)/g, ' = '],
  [
    'an index off by one',
    /(?<!^ *(?:volatile )?(?:local|float|floats|chain) .*)\[([^[\]]+)\]/gm,
    '[($1) + 1]',
  ],
  ['an index off by one', /get_global_id\(0\)/g, '(get_global_id(0) ^ 1)'],
  ['an early return', /(?<=^[^{]*)\{/g, `{ if (${GROUP} / 2) return;`],
  ['a skipped tail', /(?<=^[^{]*)\{/g, `{ if (${GROUP} - 1) return;`],
  ['a skipped tail', /(?<=for \([^;]*;[^;]* <=? )([^;]+);/g, '($1) - 1;'],
];

/** Every kernel that differs from this one by one slip. */
export function mutantsOf(kernel: string) {
  return SLIPS.flatMap(([slip, places, replacement]) =>
    Array.from(kernel.matchAll(places), ({ 0: found, 1: inner, index }) => {
      const text =
        kernel.slice(0, index) + replacement.replace('$1', inner) + kernel.slice(index + found.length);
      return { slip, text, line: text.split('\n')[kernel.slice(0, index).split('\n').length - 1].trim() };
    }),
  );
}
