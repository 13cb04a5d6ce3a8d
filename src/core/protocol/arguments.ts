// What a launch passes to a kernel.

import type { Location } from './diagnostic.js';
import type { ElementType } from './element.js';
import type { Scalar } from './expression.js';

export interface SamplerPlan {
  normalized: boolean;
  addressing: 'none' | 'clamp-to-edge' | 'clamp' | 'repeat' | 'mirrored-repeat';
  filter: 'nearest' | 'linear';
}

export type Argument = { at: Location } & (
  | {
      kind: 'buffer';
      name: string;
      /** Set after the build, where the kernel declares that it only reads the buffer. */
      readOnly?: boolean;
      /** Likewise, where it takes it in global memory and not as `constant`. */
      global?: boolean;
    }
  | { kind: 'null' }
  | { kind: 'number'; value: Scalar }
  | { kind: 'typed'; type: ElementType; values: Scalar[] }
  | { kind: 'local'; bytes: number }
  | { kind: 'sampler'; sampler: SamplerPlan }
);
