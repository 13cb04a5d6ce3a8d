import type { Fill } from '../../protocol/fills.js';

export interface BoundFill {
  fill: Fill;
  /** Set where the fill has components of its own, which can give the buffer its length. */
  data?: {
    count: number;
    /** Whether they are used over and over for a longer buffer. */
    repeats: boolean;
  };
}
