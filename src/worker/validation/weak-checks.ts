// Finds the checks that hold, but would hold for a wrong result too.

import { claimsOf, equationsOf } from '../../expression/checks/claims.js';
import type { Verification } from '../../expression/checks/verify.js';
import { parse } from '../../expression/syntax/parse.js';
import { isFloat } from '../../protocol/element.js';
import type { CheckPlan } from '../../protocol/job.js';
import { fullName } from '../../protocol/struct.js';
import { listNames, quoteCheck } from '../../protocol/wording.js';
import type { Warning } from '../../stored/results.js';
import type { View } from '../memory/buffer-scope.js';
import type { OpenCase } from '../open-case.js';
import { overwrittenInputs } from './overwritten-inputs.js';
import { wouldHold } from './run-check.js';
import { disturbing, plainView, startingConstant, undoing, zeroing } from './views.js';

/** What is known of one check that holds. */
interface Subject {
  open: OpenCase;
  check: CheckPlan;
  verification: Verification;
  /** The buffers that `run` and `after` changed, and those that `reference` did. */
  changed: Set<string>;
  references: Set<string>;
  /** The changed buffers that the check reads. */
  outputs: Set<string>;
}

/** `cause` follows the check's text in a sentence. */
interface Weakness {
  cause: string;
  remedy: string;
}

const COMPARE = 'compare the output with values computed from the inputs';

function presentReads({ reads }: CheckPlan): string[] {
  return reads.filter(({ old }) => !old).map(({ name }) => name);
}

/** Whether the check holds in a view that alters these buffers. */
function holdsIn({ open, check, verification }: Subject, altered: Set<string>, view: View): boolean {
  const unaltered = verification.recalled.filter(({ names }) => !names.some((name) => altered.has(name)));
  return wouldHold(open, check, view, unaltered);
}

/** A kernel in `after` may itself compare the output, and leave a flag as it was. That is taken on trust. */
function readsVerdictOfAfter({ open, check, changed }: Subject): boolean {
  const { launches, uses, writes } = open.usage.after;
  const seesResult = [...uses].some((name) => changed.has(name) && open.usage.run.uses.has(name));
  return (
    launches.length > 0 &&
    seesResult &&
    presentReads(check).some((name) => writes.has(name) && !open.usage.run.uses.has(name))
  );
}

function holdsWithoutRun(subject: Subject): Weakness | undefined {
  const { open, check, outputs } = subject;
  if (readsVerdictOfAfter(subject)) return undefined;
  if (outputs.size > 0) {
    if (!holdsIn(subject, outputs, undoing(outputs, plainView(open)))) return undefined;
    const what = [...outputs].every((name) => open.start.isPoison(name)) ? 'poison' : 'starting contents';
    return {
      cause: `also holds for the ${what} of ${listNames(outputs)}, as if the run had not happened`,
      remedy: COMPARE,
    };
  }
  const unwritten = presentReads(check).filter((name) => open.usage.run.writes.has(name));
  return unwritten.length > 0
    ? {
        cause: `holds although the run left ${listNames(unwritten)} unchanged`,
        remedy: `make the kernel write it, and ${COMPARE}`,
      }
    : { cause: 'reads no output of the run', remedy: COMPARE };
}

function holdsForAnything(subject: Subject): Weakness | undefined {
  const { open, check, outputs } = subject;
  const holds = (wildly: boolean): boolean =>
    holdsIn(subject, outputs, disturbing(open, outputs, wildly, plainView(open)));
  if (outputs.size === 0 || !holds(false) || !holds(true)) return undefined;
  const remedy = check.tolerance ? `${COMPARE}, with a smaller \`tolerance\`` : COMPARE;
  return { cause: `also holds with wrong values all over ${listNames(outputs)}`, remedy };
}

function expectsNothing(subject: Subject): Weakness | undefined {
  const { open, check, verification } = subject;
  const inputs = [...open.usage.run.uses, ...check.reads.map(({ name }) => name)];
  if (verification.informative || inputs.every((name) => startingConstant(subject, name) !== undefined))
    return undefined;
  return check.tolerance?.abs
    ? {
        cause: 'expects no value that its `tolerance` tells from zero',
        remedy: 'lower `abs`, or scale the inputs up',
      }
    : {
        cause: 'expects only zeros or infinities, although varied data goes in',
        remedy: 'fill every input so that the result depends on it, as with `fill: random`',
      };
}

/** A bound that is written by hand, or a `rel` of 1, can be wider than the values that it is meant to guard. */
function holdsForZeros(subject: Subject): Weakness | undefined {
  const { open, check, changed, outputs } = subject;
  const condition = parse(check.condition);
  // The default tolerance tells every value from zero. A bound on the size alone may well be meant for zeros.
  const exact = check.tolerance ? 0 : claimsOf(condition).length;
  if (equationsOf(condition).length === exact) return undefined;
  // Zeros in an integer output may be a count or an index, with which a check rightly has nothing to do.
  const floats = new Set(
    [...outputs].filter(
      (name) => open.usage.run.uses.has(name) && isFloat(open.memory.get(name).plan.type.scalar),
    ),
  );
  const inputs = check.reads.filter(({ name, old }) => old || !changed.has(name));
  if (floats.size === 0 || inputs.length === 0) return undefined;
  if (!holdsIn(subject, floats, zeroing(open, floats, plainView(open)))) return undefined;
  if (inputs.every(({ name }) => startingConstant({ open, changed }, name) === 0)) return undefined;
  return {
    cause: `also holds with zeros all over ${listNames(floats)}`,
    remedy: 'allow a smaller error, or scale the inputs up',
  };
}

function lacksReference({ open, check, references }: Subject): Weakness | undefined {
  const { reference, run } = open.usage;
  const expected = presentReads(check).filter((name) => reference.writes.has(name) && !run.uses.has(name));
  if (references.size > 0 || expected.length === 0) return undefined;
  return {
    cause: `compares with ${listNames(expected)}, which \`reference\` never wrote`,
    remedy: 'make the reference write it',
  };
}

function readsOverwrittenInput(subject: Subject): Weakness | undefined {
  const { open, check, changed } = subject;
  const inputs = overwrittenInputs(open, check, changed);
  const [first] = inputs;
  const overwritten = new Set(inputs.map(fullName));
  const altered = new Set(inputs.map(({ name }) => name));
  if (!first || holdsIn(subject, altered, undoing(overwritten, plainView(open)))) return undefined;
  return {
    cause: `takes its expected values from ${listNames(overwritten)}, which the run overwrote`,
    remedy: open.usage.reference.writes.has(first.name)
      ? 'give `reference` a buffer that `run` does not write'
      : `write \`old(${fullName(first)})\`${first.field ? '' : ', or give the buffer `access: read`'}`,
  };
}

function borrowsTolerance({ verification: { borrowed, result } }: Subject): Weakness | undefined {
  if (borrowed === undefined) return undefined;
  return {
    cause: `holds at ${borrowed} of ${result.points} points only by borrowing tolerance from much larger expected values`,
    remedy: 'state a `tolerance` with an `abs` that suits the small values',
  };
}

const TESTS = [
  holdsWithoutRun,
  readsOverwrittenInput,
  lacksReference,
  expectsNothing,
  holdsForAnything,
  holdsForZeros,
  borrowsTolerance,
];

/** Each of these tries the check on one kind of wrong result. What one check lets by, another may refuse. */
const TRIALS = [holdsWithoutRun, holdsForAnything, holdsForZeros];

/**
 * A warning for each weak check that matters. One does not where the checks together vouch for all the
 * outputs that it reads, as "the output is sorted" beside "its sum is the input's".
 */
export function weakChecks(
  open: OpenCase,
  verifications: Verification[],
  { changed, references }: Pick<Subject, 'changed' | 'references'>,
): Warning[] {
  const judged = open.job.checks.map((check, place) => {
    const outputs = new Set(presentReads(check).filter((name) => changed.has(name)));
    const verification = verifications[place] as Verification;
    const subject = { open, check, verification, changed, references, outputs };
    const found = TESTS.flatMap((test) => {
      const weakness = test(subject);
      return weakness ? { test, weakness } : [];
    });
    return {
      check,
      failed: found.map(({ test }) => test),
      weakness: found[0]?.weakness,
      borrowed: verification.borrowed,
    };
  });
  const [refused = [], ...others] = TRIALS.map((trial) =>
    judged
      .filter(({ failed }) => failed.every((test) => test !== trial && TRIALS.includes(test)))
      .flatMap(({ check }) => presentReads(check)),
  );
  const vouched = new Set(refused.filter((name) => others.every((names) => names.includes(name))));
  const isOutput = (name: string): boolean =>
    changed.has(name) || (open.usage.run.writes.has(name) && open.start.isPoison(name));
  return judged.flatMap(({ check, weakness, borrowed }) => {
    const exposed = presentReads(check).some((name) => isOutput(name) && !vouched.has(name));
    if (!weakness || (vouched.size > 0 && !exposed && borrowed === undefined)) return [];
    return [
      {
        code: 'weak-check',
        message: `${quoteCheck(check.condition.text)} ${weakness.cause}`,
        remedy: weakness.remedy,
      },
    ];
  });
}
