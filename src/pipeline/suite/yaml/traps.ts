// Explains the places where YAML reads a suite differently from what its author meant.

import { isScalar, type YAMLError } from 'yaml';

export const QUOTE = 'quote the expression';

type Explanation = [message: string, hint?: string];

/**
 * Explains a mistake in layout. It breaks the structure of all that follows, so later syntax errors are not
 * worth showing.
 */
export function explainLayout({ code }: YAMLError, line: string): Explanation | undefined {
  if (code === 'TAB_AS_INDENT' || /^ *\t/.test(line))
    return ['this line is indented with a tab, which YAML does not allow', 'indent with spaces'];
  return line.startsWith('```') ? ['this is a Markdown fence, not YAML', 'remove the line'] : undefined;
}

export function explainSyntax({ code, message }: YAMLError, line: string): Explanation {
  if (code === 'MULTIPLE_DOCS')
    return ['a suite is one YAML document', 'remove this `---`, or split the file and use `include`'];
  if (code === 'RESOURCE_EXHAUSTION') return ['the file nests too deeply'];
  if (/\u00a0/.test(line))
    return ['this line has a no-break space, which YAML takes for a letter', 'retype its spaces'];
  if (/(^|[\s{,])code:\s+[^\s"'|>]/.test(line))
    return [
      'YAML takes a `: ` in unquoted code for the end of a key, and inside `{ }` any bracket or comma for its own',
      'write `code: |`, and the code on the lines below it',
    ];
  // This error comes from a `: ` outside all brackets, whatever brackets the value has.
  const inFlow = code !== 'BLOCK_AS_IMPLICIT_KEY';
  if (inFlow && /[[{].*[\w)]\[/.test(line))
    return [
      'inside `{ }` or `[ ]`, YAML takes the `[` of an index for the start of a list',
      `${QUOTE}, as in \`{ fill: "a[i]" }\``,
    ];
  if (inFlow && /[[{].*\$\{/.test(line))
    return ['inside `{ }` or `[ ]`, YAML takes the `{` after `$` for the start of a map', 'quote the text'];
  const plain = message.replace(/ at line \d+, column \d+.*/s, '');
  if (/\?.* : /.test(line))
    return [
      `this is not YAML: ${plain}`,
      'an expression has no `?:`, so write `if(c, a, b)`; quote text that is C',
    ];
  return [
    `this is not YAML: ${plain}`,
    /: .*: |^\s*(-|\w+:) +[^\w\s{]/.test(line)
      ? `if the value is an expression or has \`: \` in it, ${QUOTE}`
      : undefined,
  ];
}

/** How many more brackets an unquoted scalar opens than it closes. */
export function openBrackets(node: unknown): number {
  if (!isScalar(node) || node.type !== 'PLAIN') return 0;
  const text = String(node.value);
  return text.split('(').length - text.split(')').length;
}

/**
 * The offset of a comma in a flow collection that joins two numbers while the others have a space after
 * them, as in `[0,5, 1,5]`; or of any such comma in a map, where it cannot separate entries.
 */
export function decimalComma(source: string, isMap: boolean): number | undefined {
  // Nested collections are checked separately, and commas in quoted text do not count.
  let own = source.slice(1, -1);
  const blank = (part: string): string => '_'.repeat(part.length);
  own = own.replace(/"[^"]*"|'[^']*'|#.*/g, blank);
  for (let last = ''; last !== own; ) [last, own] = [own, own.replace(/[[{(][^[\]{}()]*[\]})]/g, blank)];
  const tight = (isMap ? /(?<=\d),(?=\d+\S*\s*(,|$))/ : /(?<=(?:^|\s)-?\d+),(?=\d+[a-zA-Z]*(,\s|\s*$))/).exec(
    own,
  );
  return tight && (isMap || /,[ \t]+[^\s_]/.test(own)) ? tight.index + 1 : undefined;
}
