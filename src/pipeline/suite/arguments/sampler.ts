import type { Location } from '../../../core/protocol/diagnostic.js';
import type { Expression } from '../../../core/protocol/expression.js';
import type { Fields } from '../fields.js';
import type { Text } from '../model-parts.js';
import { field, hasKey, type Tree } from '../yaml/tree.js';

export interface SamplerSpec {
  kind: 'sampler';
  at: Location;
  normalized?: Expression;
  addressing?: Text;
  filter?: Text;
}

export function read(node: Tree, fields: Fields): SamplerSpec | undefined {
  if (!hasKey(node, 'sampler')) return undefined;
  const sampler = field(node, 'sampler');
  return {
    kind: 'sampler',
    at: node.at,
    normalized: fields.optional(sampler, 'normalized', fields.expression),
    addressing: fields.optional(sampler, 'addressing', fields.text),
    filter: fields.optional(sampler, 'filter', fields.text),
  };
}
