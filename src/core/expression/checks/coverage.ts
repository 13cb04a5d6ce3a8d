/** Most checks read all of a buffer, which a native comparison with this finds quickly. */
const FULL = Buffer.alloc(4096, 0xff);

/** Which components of a buffer the checks have read, one bit each. Several threads may mark one at once. */
export class Coverage {
  readonly length: number;
  readonly bits: Int32Array<SharedArrayBuffer>;

  /** Another thread's `bits` may be given. */
  constructor(length: number, bits = new Int32Array(new SharedArrayBuffer(4 * Math.ceil(length / 32)))) {
    this.length = length;
    this.bits = bits;
  }

  mark(index: number): void {
    const [word, bit] = [Math.floor(index / 32), 1 << (index & 31)];
    if (((this.bits[word] as number) & bit) === 0) Atomics.or(this.bits, word, bit);
  }

  markRun(first: number, stride: number, count: number): void {
    if (stride !== 1) {
      for (let iteration = 0; iteration < (stride === 0 ? 1 : count); iteration++)
        this.mark(first + iteration * stride);
      return;
    }
    const end = first + count;
    const [head, tail] = [Math.floor(first / 32), Math.floor((end - 1) / 32)];
    const [headBits, tailBits] = [-1 << (first & 31), -1 >>> (31 - ((end - 1) & 31))];
    Atomics.or(this.bits, head, head === tail ? headBits & tailBits : headBits);
    if (head === tail) return;
    this.bits.fill(-1, head + 1, tail);
    Atomics.or(this.bits, tail, tailBits);
  }

  /** The most components in a row that are not marked. */
  longestGap(): number {
    let [longest, gap] = [0, 0];
    for (let start = 0; start < this.length; start += 32) {
      const word = this.bits[start / 32] as number;
      if (word === -1) gap = 0;
      for (let bit = 0; word !== -1 && bit < Math.min(32, this.length - start); bit++) {
        gap = (word >>> bit) & 1 ? 0 : gap + 1;
        longest = Math.max(longest, gap);
      }
    }
    return longest;
  }

  count(): number {
    const { bits } = this;
    let total = 0;
    for (let start = 0; start < bits.length; start += FULL.length / 4) {
      const block = bits.subarray(start, start + FULL.length / 4);
      if (FULL.equals(new Uint8Array(block.buffer, block.byteOffset, block.byteLength)))
        total += 32 * block.length;
      else for (const word of block) for (let rest = word; rest !== 0; rest &= rest - 1) total++;
    }
    return total;
  }
}
