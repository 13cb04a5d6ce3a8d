import type { Location } from '../../../core/protocol/diagnostic.js';
import type { Expression } from '../../../core/protocol/expression.js';
import type { OfKind } from '../../../core/protocol/kinds.js';
import type { Step } from '../../../core/protocol/steps/index.js';
import type { Fields } from '../fields.js';
import type { ProgramSpec } from '../model-parts.js';
import { field, hasKey, itemsOf, type MapNode, type Tree, textOf } from '../yaml/tree.js';
import * as allocate from './allocate.js';
import type { StepContext } from './context.js';
import * as copy from './copy.js';
import * as fill from './fill.js';
import * as launch from './launch.js';
import * as program from './program.js';
import * as repeat from './repeat.js';

import * as together from './together.js';
import * as until from './until.js';

type StepBody =
  | copy.CopySpec
  | fill.FillStepSpec
  | allocate.AllocateSpec
  | program.ProgramStepSpec
  | together.TogetherSpec
  | until.UntilSpec
  | repeat.RepeatSpec
  | launch.LaunchSpec;

export type StepSpec = { at: Location; name?: string; when?: Expression } & StepBody;

interface StepKind<S> {
  /** Any of these keys makes a step one of this kind. The first is the one that hints suggest. */
  keys: string[];
  read(node: Tree, context: StepContext): S;
  /** The steps inside it. */
  nested?(spec: S): StepSpec[];
}

/** They are tried in this order. A step with none of their keys is read as a launch. */
const KINDS: { [K in (Step | StepBody)['kind']]: StepKind<OfKind<StepBody, K>> } = {
  copy,
  fill,
  allocate,
  program,
  together,
  until,
  repeat,
  launch,
};

/** The key that names each kind of step. */
export const STEP_KEYS: string[] = Object.values(KINDS).flatMap(({ keys }) => keys.slice(0, 1));

/** These steps and all that stand inside them, in the order written. */
export function flatten(specs: StepSpec[]): StepSpec[] {
  return specs.flatMap((spec) => {
    const kind: StepKind<StepBody> = KINDS[spec.kind];
    return [spec, ...flatten(kind.nested?.(spec) ?? [])];
  });
}

export function programsIn(specs: StepSpec[]): ProgramSpec[] {
  return flatten(specs).flatMap((spec) => (spec.kind === 'launch' ? [spec.program] : []));
}

/** Reads the steps of one benchmark. */
export class StepReader implements StepContext {
  readonly benchmark: MapNode;
  readonly fields: Fields;
  readonly #names = new Set<string>();

  constructor(benchmark: MapNode, fields: Fields) {
    this.benchmark = benchmark;
    this.fields = fields;
  }

  read(node: Tree | undefined): StepSpec[] {
    return itemsOf(node).map((step) => {
      const kind = Object.values(KINDS).find(({ keys }) => keys.some((key) => hasKey(step, key))) ?? launch;
      return {
        at: step.at,
        name: this.#name(field(step, 'name')),
        when: this.fields.optional(step, 'when', this.fields.expression),
        ...kind.read(step, this),
      };
    });
  }

  #name(node: Tree | undefined): string | undefined {
    const name = textOf(node);
    if (!node || name === undefined) return undefined;
    if (['host', 'enqueue', 'wait', ''].includes(name))
      this.fields.faults.add(
        node.at,
        `a step cannot be named '${name}'`,
        "`elapsed` keeps 'host', 'enqueue' and 'wait' for the clocks",
      );
    if (this.#names.has(name)) this.fields.faults.add(node.at, `two steps are named '${name}'`);
    this.#names.add(name);
    return name;
  }
}
