// Results that are wrong on purpose. Checks that let one of them by prove little.

import type { Pass } from '../../core/expression/checks/pass.js';
import type { Page } from '../../core/expression/scope.js';
import { parse } from '../../core/expression/syntax/parse.js';
import { type Binary, equationsIn, plainlyRead } from '../../core/expression/syntax/tree.js';
import { componentsOf, typeName } from '../../core/protocol/element.js';
import { sourcesOf } from '../../core/protocol/fills.js';
import type { CheckPlan } from '../../core/protocol/job.js';
import { listNames } from '../../core/protocol/wording.js';
import { MIXERS } from '../fills/random-data.js';
import type { CheckedRun } from '../findings.js';
import type { View } from '../memory/buffer-scope.js';
import type { OpenCase } from '../open-case.js';
import { namesRead, partsRead } from '../stages.js';
import { wouldHold } from './run-check.js';
import {
  type Alteration,
  altering,
  firstPage,
  hasChanged,
  onlyValue,
  type Part,
  plainView,
} from './views.js';

/** A case whose checks hold. */
export interface Subject extends CheckedRun {
  open: OpenCase;
  passes: Pass[];
  /** The job's own, but for those that `heldToChange` has made stricter. */
  checks: CheckPlan[];
}

/** The warning quotes a check that reads the buffers in `about`, and `cause` completes that sentence. */
export interface Weakness {
  about: string[];
  cause: string;
  remedy: string;
}

export const COMPARE = 'compare the output with values computed from the inputs';

export const SMALLER_THAN_CHANGE =
  'state a `tolerance` that is small beside the change, or make the change larger';

/** A check that holds over this many operations of a mutant is taken to hold for the rest. */
const BUDGET = 2 ** 26;

/** Whether all the checks hold in a view that alters these buffers. Checks that needed no allowance for rounding get none. */
export function survives({ open, passes, changed, checks }: Subject, altered: string[], view: View): boolean {
  return checks.every((check, place) => {
    const { allowed, recalled } = passes[place] as Pass;
    const unaltered = recalled.filter(({ names }) => !names.some((name) => altered.includes(name)));
    const tight = check !== open.job.checks[place];
    const options = {
      outputs: [...changed],
      allowances: tight || allowed > 0,
      tight,
      recalled: unaltered,
      budget: BUDGET,
    };
    return !check.reads.some(({ name }) => altered.includes(name)) || wouldHold(open, check, view, options);
  });
}

/** The buffers and fields that a check states the value of, by having them alone on the left of an `==`. */
export function statedBy({ condition }: CheckPlan): string[] {
  return equationsIn(parse(condition)).flatMap(({ left }) => plainlyRead(left) ?? []);
}

function isFloats(page: Page): boolean {
  return page instanceof Float32Array || page instanceof Float64Array;
}

/** Changes each component by its own amount: a little, or to any number, or to any positive one. */
function scrambling(how: 'slightly' | 'wildly' | 'positively'): Alteration {
  return (page, { start, name }) => {
    const salt = [...name].reduce((total, letter) => Math.imul(total, 31) + (letter.codePointAt(0) ?? 0), 0);
    const [float, slight, mask] = [
      isFloats(page),
      how === 'slightly',
      how === 'positively' ? 0x7fffffff : -1,
    ];
    const first = (start + Math.imul(salt, MIXERS[1]) + 1) | 0;
    const [golden, second] = [MIXERS[0] | 0, MIXERS[2] | 0];
    for (let at = 0; at < page.length; at++) {
      const mixed = Math.imul(first + at, golden);
      const noise = Math.imul(mixed ^ (mixed >>> 15), second) & mask;
      const value = page[at] as number | bigint;
      const step = slight ? (noise >> 30) | 1 : noise;
      if (typeof value === 'bigint') page[at] = value + BigInt(step);
      else if (!float) page[at] = value + step;
      else page[at] = slight ? value * (((noise >> 31) | 1) * 2 + noise * 2 ** -31) : noise * 2 ** -16;
    }
  };
}

function withOutputs({ open }: Subject, outputs: string[], alter: Alteration, view?: View): View {
  return altering(open, ({ name, old }) => !old && outputs.includes(name), alter, view);
}

/** A view with every input scrambled. Sums that were kept from the real pass no longer apply. */
export function withOtherInputs(subject: Subject, how: 'wildly' | 'positively'): [Subject, View] {
  const { open, changed, passes } = subject;
  const view = altering(open, ({ name, old }) => old || !changed.has(name), scrambling(how));
  return [{ ...subject, passes: passes.map((pass) => ({ ...pass, recalled: [] })) }, view];
}

type Mutant = (subject: Subject, outputs: string[]) => Omit<Weakness, 'about'> | undefined;

const noRun: Mutant = (subject, outputs) => {
  const { open } = subject;
  const view: View = (buffer) =>
    plainView(open)({ ...buffer, old: buffer.old || outputs.includes(buffer.name) });
  if (!survives(subject, outputs, view)) return undefined;
  const what = outputs.every((name) => open.start.isPoison(name)) ? 'poison' : 'starting contents';
  return {
    cause: `also holds for the ${what} of ${listNames(outputs)}, as if the run had not happened`,
    remedy: COMPARE,
  };
};

const wrongValues: Mutant = (subject, outputs) => {
  const lets = (how: 'slightly' | 'wildly'): boolean =>
    survives(subject, outputs, withOutputs(subject, outputs, scrambling(how)));
  if (!lets('slightly') || !lets('wildly')) return undefined;
  const loose = subject.open.job.checks.some(({ tolerance }) => tolerance)
    ? ', with a smaller `tolerance`'
    : '';
  return { cause: `also holds with wrong values all over ${listNames(outputs)}`, remedy: COMPARE + loose };
};

const zero: Alteration = (page) =>
  (page as Float32Array).fill((typeof page[0] === 'bigint' ? 0n : 0) as number);

/** Zeros are no mutant where they are the result, or where the checks ask for them whatever goes in. */
const zeros: Mutant = (subject, outputs) => {
  const { open } = subject;
  if (!survives(subject, outputs, withOutputs(subject, outputs, zero))) return undefined;
  if (outputs.every((name) => onlyValue(firstPage(open, { name }, false)) === 0)) return undefined;
  const [other, view] = withOtherInputs(subject, 'positively');
  if (survives(other, outputs, withOutputs(subject, outputs, zero, view))) return undefined;
  return {
    cause: `also holds with zeros all over ${listNames(outputs)}`,
    remedy: 'allow a smaller error, or scale the inputs up',
  };
};

/** Whether what the run wrote is this input, within the rounding of a way there and back. */
function isCopyOf(input: Page, written: Page, before: Page): boolean {
  let [largest, furthest] = [0, 0];
  for (let at = 0; at < input.length; at++) {
    const value = Number(input[at]);
    largest = Math.max(largest, Math.abs(value) || 0);
    if (written[at] !== before[at]) furthest = Math.max(furthest, Math.abs(value - Number(written[at])) || 0);
  }
  return furthest <= largest / 100;
}

/** Puts an input in place of the output. A real copy may pass, but not one of expected values that the run was handed. */
const copyOfInput: Mutant = (subject, [output, another]) => {
  const { open, changed } = subject;
  const { usage, memory, start } = open;
  if (!output || another) return undefined;
  const kindOf = (name: string): string =>
    `${typeName({ ...memory.get(name).plan.type, width: 1 })} ${componentsOf(memory.get(name).plan)}`;
  const given = [...usage.run.uses].filter((name) => name !== output && !start.isPoison(name));
  for (const input of given.filter(
    (name) => namesRead(open).includes(name) && kindOf(name) === kindOf(output),
  )) {
    const old = changed.has(input);
    const copying =
      (view: View): View =>
      (buffer) =>
        view(buffer.name === output && !buffer.old ? { ...buffer, name: input, old } : buffer);
    const { fill, type } = memory.get(input).plan;
    const values = (): Page => firstPage(open, { name: input }, old);
    const isCopy = (): boolean =>
      !!type.struct ||
      isCopyOf(values(), firstPage(open, { name: output }, false), firstPage(open, { name: output }, true));
    const equates = ({ left, right }: Binary): boolean =>
      [left, right].map(plainlyRead).sort().join() === [input, output].sort().join();
    const isAsked = open.job.checks.some(({ condition }) => equationsIn(parse(condition)).some(equates));
    const computed = fill.kind === 'file' || sourcesOf(fill).length > 0 || usage.setup.writes.has(input);
    const isHanded = computed && given.length > 1;
    if (isAsked && !isHanded && isCopy()) continue;
    if (!survives(subject, [output], copying(plainView(open))) || onlyValue(values()) === 0) continue;
    const [other, view] = withOtherInputs(subject, 'wildly');
    if (!isCopy() || !(isAsked || survives(other, [output], copying(view))))
      return {
        cause: `also holds with a copy of \`${input}\` for \`${output}\``,
        remedy:
          'give the inputs values for which the result differs from them, as `fill: { random: [-1, 1] }` may',
      };
    if (isHanded)
      return {
        cause: `takes its expected values from \`${input}\`, which the run is handed`,
        remedy: `keep \`${input}\` out of the kernel's arguments`,
      };
  }
  return undefined;
};

const halve: Alteration = (page, { old }) => {
  const before = old();
  if (isFloats(page))
    for (let at = 0; at < page.length; at++) page[at] = ((page[at] as number) + (before[at] as number)) / 2;
};

/** An update is small below this share of the value. It must be right to this share of its mean size, or to a few ulp. */
const SMALL_UPDATE = { share: 1e-2, error: 1e-4, ulp: 4 };

/** The default tolerance is a share of the whole value, and hides errors in a small update. So its checks get one of the change. */
export function heldToChange(open: OpenCase, changed: Set<string>, check: CheckPlan): CheckPlan {
  const changes = statedBy(check).flatMap((path) => {
    const [name = '', ...members] = path.split('.');
    if (!changed.has(name) || open.start.isPoison(name)) return [];
    const [now, before] = [false, true].map((old) =>
      firstPage(open, { name, field: members.join('.') || undefined }, old),
    ) as [Page, Page];
    let [change, size] = [0, 0];
    for (let at = 0; at < now.length; at++) {
      change += Math.abs(Number(now[at]) - Number(before[at]));
      size += Math.abs(Number(now[at]));
    }
    return isFloats(now) && change > 0 && change < SMALL_UPDATE.share * size ? change / now.length : [];
  });
  if (check.tolerance || changes.length === 0) return check;
  return { ...check, tolerance: { ulp: SMALL_UPDATE.ulp, abs: SMALL_UPDATE.error * Math.max(...changes) } };
}

const halfOfUpdate: Mutant = (subject, outputs) => {
  const { open } = subject;
  const isUpdated = (part: Part): boolean =>
    outputs.includes(part.name) &&
    !open.start.isPoison(part.name) &&
    isFloats(firstPage(open, part, false)) &&
    hasChanged(open, part);
  const updated = [
    ...new Set(
      open.job.checks.flatMap((check) =>
        partsRead(check, false)
          .filter(isUpdated)
          .map(({ name }) => name),
      ),
    ),
  ];
  if (updated.length === 0 || !survives(subject, updated, withOutputs(subject, updated, halve)))
    return undefined;
  return {
    cause: `also holds with half of the update of ${listNames(updated)}`,
    remedy: SMALLER_THAN_CHANGE,
  };
};

/** Each is tried on every output by itself, and on all together. A run without kernels can only move data, or fail to. */
export function mutantsFor({ usage }: OpenCase): Mutant[] {
  return [noRun, wrongValues, zeros, ...(usage.run.launches.length > 0 ? [copyOfInput, halfOfUpdate] : [])];
}
