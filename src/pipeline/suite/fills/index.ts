import type { Fill } from '../../../core/protocol/fills.js';
import type { OfKind } from '../../../core/protocol/kinds.js';
import type { Fields } from '../fields.js';
import { entriesOf, field, type Tree } from '../yaml/tree.js';
import * as ofFields from './fields.js';
import * as file from './file.js';
import * as formula from './formula.js';
import * as list from './list.js';
import * as normal from './normal.js';
import * as permutation from './permutation.js';
import * as poison from './poison.js';
import * as random from './random.js';

export type FillSpec =
  | poison.PoisonSpec
  | list.ListSpec
  | file.FileSpec
  | random.RandomSpec
  | normal.NormalSpec
  | permutation.PermutationSpec
  | ofFields.FieldsSpec
  | formula.FormulaSpec;

interface FillKind<S> {
  /** Nothing where the node is of another kind. */
  read(node: Tree, fields: Fields): S | undefined;
  /** Whether a buffer with this fill can do without a `length`. */
  givesLength?: boolean;
}

/** They are tried in this order. */
const KINDS: { [K in Exclude<(Fill | FillSpec)['kind'], 'shared'>]: FillKind<OfKind<FillSpec, K>> } = {
  poison,
  list,
  file,
  random,
  normal,
  permutation,
  fields: { read: (node, fields) => ofFields.read(node, fields, (inner) => readFill(inner, fields)) },
  formula,
};

/** The keys that make a map a fill, and those that only go with `file`. */
const KEYS = { kinds: ['random', 'normal', 'file', 'fields'], ofFile: ['format', 'columns', 'header'] };

export function readFill(node: Tree, fields: Fields): FillSpec {
  const [first, second] = entriesOf(node).filter(({ name }) => KEYS.kinds.includes(name));
  if (first && second)
    fields.faults.add(second.key, `a fill has both \`${first.name}\` and \`${second.name}\``, 'keep one');
  const stray = !field(node, 'file') && entriesOf(node).find(({ name }) => KEYS.ofFile.includes(name));
  if (stray) fields.faults.add(stray.key, `\`${stray.name}\` applies only to a \`file\``);
  return fields.firstOf<FillSpec>(KINDS, node);
}

export function givesLength(spec: FillSpec): boolean {
  if (spec.kind === 'fields') return spec.fields.some(({ fill }) => givesLength(fill));
  return KINDS[spec.kind].givesLength ?? false;
}
