import type { BoundFill } from './bound-fill.js';

export function bind(): BoundFill {
  return { fill: { kind: 'poison' } };
}
