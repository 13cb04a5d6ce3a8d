// Runs a check over real contents, in as many passes as its tolerance needs.

import { fail } from '../../protocol/diagnostic.js';
import type { Check } from '../../protocol/expression.js';
import type { CheckResult } from '../../stored/measurement.js';
import { floorsOf, type Tally } from './borrowing.js';
import type { OnMiss } from './comparisons.js';
import type { Pass } from './pass.js';

export interface Verification extends Pick<Pass, 'recalled'> {
  result: CheckResult;
  /** False where the expected values come from data, and none was finite and told apart from zero. */
  informative: boolean;
  /** How many points passed only by borrowing tolerance from others, if that is enough to doubt the check. */
  borrowed?: number;
}

/** Honest cancellation leaves up to a tenth of the points borrowing, and hardly any of them far off. */
const DOUBTFUL = { borrowed: 1 / 3, far: 1 / 50, fewest: 4 };

function borrowsTooMuch({ count, borrowed, far, masked }: Tally): boolean {
  const exceeds = (points: number, share: number): boolean =>
    points >= DOUBTFUL.fewest && points > share * count;
  return masked > 0 || exceeds(borrowed, DOUBTFUL.borrowed) || exceeds(far, DOUBTFUL.far);
}

/** Most checks pass without the mean of their expected values, and that takes one quick pass. */
function decidingPass(runPass: (onMiss: OnMiss) => Pass | undefined): Pass {
  const pass = runPass('stop') ?? (runPass('survey') as Pass);
  const withinFloors = ({ tally }: Pass['sites'][number]): boolean => {
    const { all, rounded } = floorsOf(tally);
    return tally.worst <= all && tally.worstBorrowed <= rounded;
  };
  return pass.sites.every(withinFloors)
    ? pass
    : (runPass(pass.sites.map(({ tally }) => floorsOf(tally))) as Pass);
}

/** `runPass` visits all of the check's points. */
export function verify({ condition }: Check, runPass: (onMiss: OnMiss) => Pass | undefined): Verification {
  const { points, failures, maxError, squares, mismatches, informative, sites, recalled } =
    decidingPass(runPass);
  if (points === 0) fail(condition.at, 'this check has no points', 'a range of its `for` is empty');
  const errorNorm = Math.min(Math.sqrt(squares), Number.MAX_VALUE);
  return {
    result: { check: condition.text, points, failures, maxError, errorNorm, mismatches },
    informative,
    recalled,
    borrowed: sites.find(({ tally, claimed }) => claimed && borrowsTooMuch(tally))?.tally.borrowed,
  };
}
