import { constant, NEEDS, unknown } from '../../expression/compiler/term.js';
import { operandOf, termOf } from '../../expression/evaluate.js';
import type { BufferValue } from '../../expression/scope.js';
import { expand } from '../../expression/sequence.js';
import { fail, type Location } from '../../protocol/diagnostic.js';
import { sizeOf, typeName } from '../../protocol/element.js';
import type { Expression, Value } from '../../protocol/expression.js';
import { type BufferPlan, onHost, type Step } from '../../protocol/job.js';
import type { LoopSpec, StepSpec } from '../../suite/model.js';
import { allKnown, type Binder } from '../bind/binder.js';
import { type BoundProgram, bindProgram } from '../bind/program.js';
import { bindFormula, bindScalar, readingScope } from '../fills/index.js';
import { type BufferPlans, bindLaunch } from './launch.js';

/** The most steps of one case with its loops unrolled; each turn of a loop counts as one too. */
const MAX_STEPS = 100_000;

/** What the loops around a step give it. */
interface Nest {
  binder: Binder;
  indices: [string, Value][];
  /** That of the nearest named loop, for steps that have none of their own. */
  name?: string;
}

function bindCopy(
  from: BufferPlan,
  to: BufferPlan,
  at: Location,
): Pick<Step & { kind: 'copy' }, 'kind' | 'from' | 'to'> {
  const [source, target] = [from, to].map(({ type, length }) => sizeOf(type) * length);
  if (from === to) fail(at, `\`${from.name}\` is copied to itself`);
  if (source !== target)
    fail(
      at,
      `a copy is between buffers of equal size, but \`${from.name}\` has ${source} bytes and \`${to.name}\` has ${target}`,
    );
  const [a, b] = [from, to].map(({ image, type }) => image && JSON.stringify([image, typeName(type)]));
  if (a && b && a !== b)
    fail(
      at,
      `the images \`${from.name}\` and \`${to.name}\` differ in shape or type`,
      'copy through a plain buffer',
    );
  return { kind: 'copy', from: from.name, to: to.name };
}

/** Unrolls the steps of one case. */
export class StepBinder {
  readonly programs = new Map<string, BoundProgram>();
  readonly #plans: BufferPlans;

  constructor(plans: BufferPlans) {
    this.#plans = plans;
  }

  /** Nothing where any step is faulty or not known yet. */
  bind(binder: Binder, specs: StepSpec[]): Step[] | undefined {
    const steps: (Step | undefined)[] = [];
    this.#unroll(specs, { binder, indices: [] }, steps);
    return allKnown(steps);
  }

  #spend({ shared }: Binder, at: Location): boolean {
    if (++shared.steps === MAX_STEPS + 1)
      shared.faults.add(
        at,
        `the case has more than ${MAX_STEPS} steps`,
        'repeat a run with `batch`, or loop inside the kernel',
      );
    return shared.steps <= MAX_STEPS;
  }

  #unroll(specs: StepSpec[], nest: Nest, into: (Step | undefined)[]): void {
    const { binder } = nest;
    for (const spec of specs) {
      const performed = this.#spend(binder, spec.at) ? binder.condition(spec.when, true) : undefined;
      if (performed === undefined) into.push(undefined);
      // A step that may not be performed is checked only apart from any case, where its sizes cannot mislead.
      if (!performed && !binder.shared.abstract) continue;
      const inner = { ...nest, name: spec.name ?? nest.name };
      const target = performed ? into : [];
      if (spec.kind === 'repeat') this.#repeat(spec.loops, spec.steps, inner, target);
      else target.push(binder.attempt(() => this.#step(spec, inner)));
    }
  }

  #repeat([loop, ...rest]: LoopSpec[], body: StepSpec[], nest: Nest, into: (Step | undefined)[]): void {
    if (!loop) {
      this.#unroll(body, nest, into);
      return;
    }
    const { binder } = nest;
    const values = binder.attempt(() => expand(loop.over, binder.scope));
    const named = loop.name !== '' && binder.claim(loop);
    const enter = (
      index: Parameters<Binder['define']>[1] & object,
      indices: Nest['indices'],
      target: typeof into,
    ): void =>
      this.#repeat(
        rest,
        body,
        { ...nest, binder: binder.within(binder.scope.child().define(loop.name, index)), indices },
        target,
      );
    if (!values || !named || binder.shared.abstract) {
      into.push(undefined);
      if (named && binder.shared.abstract)
        enter('values' in loop.over ? { kind: 'unusable' } : unknown('int', NEEDS.case), [], []);
      return;
    }
    for (const value of values) {
      if (!this.#spend(binder, loop.at)) return;
      enter(constant(value), [...nest.indices, [loop.name, value]], into);
    }
  }

  #buffer(binder: Binder, expression: Expression): BufferPlan | undefined {
    return binder.attempt(() => {
      const { name, undecided } = operandOf(expression, binder.scope, 'buffer') as BufferValue;
      return undecided ? undefined : this.#plans.get(name);
    });
  }

  #step(spec: StepSpec & { kind: Step['kind'] }, { binder, indices, name }: Nest): Step | undefined {
    const common = { at: spec.at, name };
    switch (spec.kind) {
      case 'launch': {
        const program = bindProgram(binder, spec.program, spec.at);
        const launch = bindLaunch(binder, spec, this.#plans);
        if (!program || !launch) return undefined;
        const { plan } = this.programs.get(program.plan.key) ?? program;
        this.programs.set(plan.key, { ...program, plan });
        return { ...common, ...launch, program: plan, indices };
      }
      case 'copy': {
        const [from, to] = [this.#buffer(binder, spec.from), this.#buffer(binder, spec.to)];
        const via = binder.choice(spec.via, ['enqueue', 'map']);
        return from && to && via && { ...common, ...bindCopy(from, to, spec.from.at), map: via === 'map' };
      }
      case 'allocate': {
        const plans = allKnown(spec.buffers.map((buffer) => this.#buffer(binder, buffer)));
        return plans && { ...common, kind: 'allocate', buffers: plans.map((plan) => plan.name) };
      }
      case 'fill': {
        const plan = this.#buffer(binder, spec.buffer);
        const value = this.#fillValue(binder, spec.with, plan, indices);
        return plan && value && { ...common, kind: 'fill', buffer: plan.name, with: value };
      }
    }
  }

  #fillValue(
    binder: Binder,
    expression: Expression,
    plan: BufferPlan | undefined,
    indices: Nest['indices'],
  ): (Step & { kind: 'fill' })['with'] | undefined {
    const target = { scalar: plan?.type.scalar, count: plan && plan.length * plan.type.width };
    if (plan && !onHost(plan.memory)) {
      const scope = readingScope(binder.scope).define('i', unknown('int', NEEDS.contents));
      if (termOf(expression, scope, 'number').needs & NEEDS.contents) {
        fail(
          expression.at,
          `\`${plan.name}\` is on the device, where a fill is a constant`,
          'fill a `memory: host` buffer and copy it, or use a kernel',
        );
      }
      const value = bindScalar(binder.within(scope), expression, target.scalar);
      return value === undefined ? undefined : { kind: 'list', values: [value] };
    }
    return bindFormula(binder, expression, target, indices);
  }
}
