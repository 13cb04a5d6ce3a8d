import type { Format } from '../../../core/data/data-file.js';
import type { Fill } from '../../../core/protocol/fills.js';
import type { Warning } from '../../../core/stored/results.js';

export interface BoundFill {
  fill: Fill;
  /** Set where the fill has components of its own, which can give the buffer its length. */
  data?: {
    count: number;
    /** Whether they are used over and over for a longer buffer. */
    repeats: boolean;
    /** Of a file: its rows in elements, width first, and its format. */
    shape?: number[];
    format?: Format;
  };
  warnings?: Warning[];
}
