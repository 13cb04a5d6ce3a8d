import type { Location } from '../../../core/protocol/diagnostic.js';
import type { Expression } from '../../../core/protocol/expression.js';
import { type ArgumentSpec, readArgument } from '../arguments/index.js';
import type { Fields } from '../fields.js';
import { inherit, MACROS } from '../inherit.js';
import type { Named, ProgramSpec, Text } from '../model-parts.js';
import { entriesOf, field, itemsOf, type MapNode, type Tree } from '../yaml/tree.js';
import type { StepContext } from './context.js';

export interface LaunchSpec {
  kind: 'launch';
  /** The place of the kernel's name. */
  at: Location;
  kernel: Text;
  program: ProgramSpec;
  args?: ArgumentSpec[];
  named?: (Named & { argument: ArgumentSpec })[];
  /** Work-items or, with `inGroups`, work-groups. */
  global: Expression[];
  inGroups: boolean;
  local?: Expression[];
  offset?: Expression[];
}

export const keys = ['kernel'];

const MACRO = /^[\p{L}_][\p{L}\w]*(\([\w\s,.]*\))?$/u;

function readProgram(node: MapNode, fields: Fields): ProgramSpec {
  const defines: ProgramSpec['defines'] = new Map();
  for (const part of MACROS) {
    for (const { name, key, value } of entriesOf(field(node, part))) {
      if (MACRO.test(name)) defines.set(name, { ...fields.text(value), replaces: part === 'redefines' });
      else fields.faults.add(key, `\`${name}\` is not a macro's name`);
    }
  }
  const source =
    fields.optional(node, 'code', (code) => ({ code: fields.text(code) })) ??
    fields.optional(node, 'binary', (file) => ({ binary: fields.path(file) })) ??
    fields.optional(node, 'source', (files) => ({ files: itemsOf(files).map(fields.path) }));
  const [options, target] = ['options', 'target'].map((key) => fields.optional(node, key, fields.text));
  return { source, defines, options, target };
}

export function read(node: Tree, { fields, benchmark }: StepContext): LaunchSpec {
  const kernel = fields.required(node, 'kernel', fields.text);
  const [args, groups] = [field(node, 'args'), field(node, 'groups')];
  if (groups && field(node, 'global'))
    fields.faults.add(groups.at, '`global` and `groups` are both given', 'keep one');
  return {
    kind: 'launch',
    at: kernel.at,
    kernel,
    program: readProgram(inherit(benchmark, node, fields.faults), fields),
    ...(args?.kind === 'map'
      ? {
          named: entriesOf(args).map(({ name, key, value }) => ({
            name,
            at: key,
            argument: readArgument(value, fields),
          })),
        }
      : { args: args && itemsOf(args).map((each) => readArgument(each, fields)) }),
    global: fields.required(node, groups ? 'groups' : 'global', fields.expressions),
    inGroups: groups !== undefined,
    local: fields.optional(node, 'local', fields.expressions),
    offset: fields.optional(node, 'offset', fields.expressions),
  };
}
