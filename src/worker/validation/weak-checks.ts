// Finds checks that hold, but would hold for a wrong result too.

import { isPoison } from '../../core/expression/poison.js';
import { parse } from '../../core/expression/syntax/parse.js';
import { equationsIn, presentNamesIn } from '../../core/expression/syntax/tree.js';
import { isRandom } from '../../core/protocol/fills.js';
import type { CheckPlan } from '../../core/protocol/job.js';
import { fullName } from '../../core/protocol/struct.js';
import { listNames, quoteCheck } from '../../core/protocol/wording.js';
import type { Warning } from '../../core/stored/results.js';
import type { OpenCase } from '../open-case.js';
import { namesRead, partsRead } from '../stages.js';
import {
  COMPARE,
  heldToChange,
  mutantsFor,
  SMALLER_THAN_CHANGE,
  type Subject,
  statedBy,
  survives,
  type Weakness,
  withOtherInputs,
} from './mutants.js';
import { firstPage, hasChanged, onlyValue, type Part, plainView } from './views.js';

/** `outputs` are the changed buffers that checks read. */
type Test = (subject: Subject, outputs: string[]) => Weakness | undefined;

/**
 * How many points may be lost in the tolerance before a check is weak. Cancellation loses a few in a right result too,
 * and errors of a given norm swamp a share of normally spread values that is about 1.3 times that norm.
 */
const LOST = { fewest: 4, share: 1 / 50, norms: 2 };

/** A kernel in `after` may itself compare the output, and leave a flag as it was. */
function readsVerdict({ open, changed }: Subject): boolean {
  const { run, after } = open.usage;
  const seesResult =
    after.launches.length > 0 && [...after.uses].some((name) => changed.has(name) && run.uses.has(name));
  return seesResult && namesRead(open, false).some((name) => after.writes.has(name) && !run.uses.has(name));
}

const noOutput: Test = (subject, outputs) => {
  const { open, changed, references } = subject;
  const { run, reference } = open.usage;
  const idle = namesRead(open, false).filter((name) => !changed.has(name) && !references.has(name));
  const blank = idle.filter((name) =>
    outputs.length > 0 ? run.uses.has(name) && open.start.isPoison(name) : run.writes.has(name),
  );
  if (readsVerdict(subject)) return undefined;
  if (blank.length > 0)
    return {
      about: blank,
      cause: `holds although the run left ${listNames(blank)} unchanged`,
      remedy: `make the kernel write it, and ${COMPARE}`,
    };
  if (outputs.length === 0) return { about: idle, cause: 'reads no output of the run', remedy: COMPARE };
  const expected = idle.filter((name) => reference.writes.has(name) && !run.uses.has(name));
  if (references.size > 0 || expected.length === 0) return undefined;
  return {
    about: expected,
    cause: `compares with ${listNames(expected)}, which \`reference\` never wrote`,
    remedy: 'make the reference write it',
  };
};

/** Whether a changed buffer or field held data before the run. One value throughout counts only beside another output. */
function heldData(open: OpenCase, part: Part, besideOutput: boolean): boolean {
  if (open.usage.reference.writes.has(part.name)) return true;
  if (open.start.isPoison(part.name) || (part.field && !hasChanged(open, part))) return false;
  const start = plainView(open)({ ...part, old: true });
  const value = onlyValue(start.load(0));
  return value === undefined || (besideOutput && value !== 0 && !isPoison(start, 0));
}

/** Data that the run changed may serve as an expected value only if some check holds it to a value, or reads it as it was. */
const overwrittenInput: Test = ({ open, changed }) => {
  const { job, usage } = open;
  const changedIn = (check: CheckPlan): Part[] =>
    partsRead(check, false).filter(({ name }) => changed.has(name));
  const vouched = job.checks.flatMap((check) => {
    const [only, another] = changedIn(check);
    const onLeft = equationsIn(parse(check.condition)).some(({ left }) =>
      presentNamesIn(left).includes(only?.name ?? ''),
    );
    return [
      ...statedBy(check),
      ...[...partsRead(check, true), ...(only && !another && onLeft ? [only] : [])].map(fullName),
    ];
  });
  for (const check of job.checks) {
    const [parts, stated] = [changedIn(check), statedBy(check)];
    // A buffer whose values another check verifies may serve as an input of this one.
    const isKnown = (path: string): boolean =>
      job.checks.some((other) => other !== check && statedBy(other).includes(path));
    if (stated.length > 0 ? stated.every(isKnown) : parts.length < 2) continue;
    const input = parts.find(
      (part) => !vouched.includes(fullName(part)) && heldData(open, part, parts.length > 1),
    );
    if (!input) continue;
    return {
      about: [input.name],
      cause: `takes its expected values from \`${fullName(input)}\`, which the run overwrote`,
      remedy: usage.reference.writes.has(input.name)
        ? 'give `reference` a buffer that `run` does not write'
        : `put the actual value on the left of \`==\`, and write \`old(${fullName(input)})\` for an input`,
    };
  }
  return undefined;
};

const expectsNothing: Test = ({ open, changed, passes }, outputs) => {
  const { job, usage } = open;
  const telling = job.checks
    .filter((_, place) => passes[place]?.informative)
    .flatMap(({ reads }) => reads.map(({ name }) => name));
  const about = outputs.filter((name) => !telling.includes(name));
  const isConstant = (name: string): boolean =>
    onlyValue(firstPage(open, { name }, changed.has(name))) !== undefined;
  if (
    about.length < outputs.length ||
    outputs.length === 0 ||
    [...usage.run.uses, ...namesRead(open)].every(isConstant)
  )
    return undefined;
  return job.checks.some(({ tolerance }) => tolerance?.abs)
    ? {
        about,
        cause: 'expects no value that its `tolerance` tells from zero',
        remedy: 'lower `abs`, or scale the inputs up',
      }
    : {
        about,
        cause: 'expects only zeros or infinities, or NaNs, although varied data goes in',
        remedy: 'fill every input so that the result depends on it, as with `fill: random`',
      };
};

const smallUpdate: Test = (subject) => {
  const { open, checks } = subject;
  const about = checks.flatMap((check, place) => (check === open.job.checks[place] ? [] : statedBy(check)));
  if (
    survives(
      subject,
      about.map((path) => path.split('.')[0] as string),
      plainView(open),
    )
  )
    return undefined;
  const cause = `holds only since the update of ${listNames(about)} is small beside the values, and is off by more than rounding explains`;
  return { about: about.map((path) => path.split('.')[0] as string), cause, remedy: SMALLER_THAN_CHANGE };
};

const mutants: Test = (subject, outputs) => {
  const groups = [...outputs.map((name) => [name]), ...(outputs.length > 1 ? [outputs] : [])];
  for (const mutant of mutantsFor(subject.open)) {
    for (const about of groups) {
      const found = mutant(subject, about);
      if (found) return { about, ...found };
    }
  }
  return undefined;
};

/** Where checks do not state an output's values, they must at least tie it to the random data that went in. */
const otherInputs: Test = (subject, outputs) => {
  const { job, usage, memory } = subject.open;
  const stated = job.checks.flatMap(statedBy).map((path) => path.split('.')[0]);
  const random = [...usage.run.uses].filter((name) => isRandom(memory.get(name).plan.fill));
  if (
    random.length === 0 ||
    usage.run.launches.length === 0 ||
    readsVerdict(subject) ||
    outputs.some((name) => stated.includes(name))
  )
    return undefined;
  const [other, view] = withOtherInputs(subject, 'wildly');
  if (!survives(other, namesRead(subject.open), view)) return undefined;
  return {
    about: outputs,
    cause: `also holds for other values of ${listNames(random)}, with the same result`,
    remedy: COMPARE,
  };
};

const lostValues: Test = ({ open, passes, changed }) => {
  const shareAt = (at: number): number =>
    LOST.share + LOST.norms * (open.job.checks[at]?.tolerance?.norm ?? 0);
  const place = passes.findIndex(
    ({ lost, points }, at) => lost >= LOST.fewest && lost > shareAt(at) * points,
  );
  const [pass, check] = [passes[place], open.job.checks[place]];
  if (!pass || !check) return undefined;
  return {
    about: check.reads.map(({ name }) => name).filter((name) => changed.has(name)),
    cause: `is off by half or more at ${pass.lost} of ${pass.points} points, and holds only because those values are tiny beside the others`,
    remedy: check.tolerance?.norm
      ? 'use `rel` and an `abs` that suits the small values, in place of `norm`'
      : 'state a `tolerance` with an `abs` that suits the small values',
  };
};

const TESTS: Test[] = [
  noOutput,
  overwrittenInput,
  expectsNothing,
  smallUpdate,
  mutants,
  otherInputs,
  lostValues,
];

/** The checks are judged together, so "the output is sorted" does no harm beside "its sum is the input's". */
export function weakCheck(run: Omit<Subject, 'checks'>): Warning | undefined {
  const { open, changed } = run;
  const subject = { ...run, checks: open.job.checks.map((check) => heldToChange(open, changed, check)) };
  const outputs = namesRead(open, false).filter((name) => changed.has(name));
  for (const test of TESTS) {
    const found = test(subject, outputs);
    if (!found) continue;
    const { checks } = open.job;
    const check =
      checks.find(({ reads }) => reads.some(({ name }) => found.about.includes(name))) ?? checks[0];
    return {
      code: 'weak-check',
      message: `${quoteCheck(check?.condition.text ?? '')} ${found.cause}`,
      remedy: found.remedy,
    };
  }
  return undefined;
}
