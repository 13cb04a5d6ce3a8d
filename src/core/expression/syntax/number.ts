const SCALES = new Map<string, bigint>([
  ['k', 10n ** 3n],
  ['M', 10n ** 6n],
  ['G', 10n ** 9n],
  ['Ki', 1n << 10n],
  ['Mi', 1n << 20n],
  ['Gi', 1n << 30n],
]);

const NUMBER = /^(?:(0[xX][\da-fA-F]+)|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?(?:([KMG]i|[kMG])B?|B)?)/;

/** As in C, the binary exponent is required. */
const HEX_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)/i;

export interface NumberToken {
  value: bigint | number;
  length: number;
  /** Such as `MiB`; empty where there is none. */
  suffix: string;
}

function scanHexFloat(text: string): NumberToken | undefined {
  const [all, whole, fraction = '', power] = HEX_FLOAT.exec(text) ?? [];
  if (!all) return undefined;
  const exponent = Number(power) - 4 * fraction.length;
  // Scale in two halves, since the power alone can lie outside the range of a double.
  const half = Math.trunc(exponent / 2);
  const digits = Number(`0x${whole}${fraction}`);
  return { value: digits && digits * 2 ** half * 2 ** (exponent - half), length: all.length, suffix: '' };
}

/** Reads the unsigned number at the start of a text. */
export function scanNumber(text: string): NumberToken | undefined {
  const hexFloat = scanHexFloat(text);
  if (hexFloat) return hexFloat;
  const match = NUMBER.exec(text);
  if (!match) return undefined;
  const [all, hex, digits = '', exponent = '', unit = ''] = match;
  if (hex) return { value: BigInt(hex), length: all.length, suffix: '' };
  const scale = SCALES.get(unit) ?? 1n;
  const token = { length: all.length, suffix: all.slice(digits.length + exponent.length) };
  const [whole = '', fraction] = digits.split('.');
  if (!exponent && (fraction === undefined || unit)) {
    // Scale in integers, so that 1.1k is exactly 1100, with no rounding error.
    const scaled = BigInt(whole + (fraction ?? '')) * scale;
    const divisor = 10n ** BigInt(fraction?.length ?? 0);
    if (scaled % divisor === 0n) return { ...token, value: scaled / divisor };
  }
  return { ...token, value: Number(digits + exponent) * Number(scale) };
}

/** The value of a text that is one signed number and nothing else. */
export function parseNumber(text: string): bigint | number | undefined {
  const unsigned = text.replace(/^[+-]/, '');
  const token = scanNumber(unsigned);
  if (token?.length !== unsigned.length) return undefined;
  return text.startsWith('-') ? -token.value : token.value;
}
