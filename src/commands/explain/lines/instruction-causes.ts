// What can be wrong with one line's branches, barriers and arithmetic.

import type { LineCounts, Simulation } from '../../../core/stored/profile.js';
import { formatCount, formatPercent } from '../../../pipeline/report/text/units.js';
import type { Cause } from './cause.js';
import { BARRIER_CYCLES, issueCycles } from './model.js';

/** Fewer idle lanes than this come with any edge of a range. */
const IDLE = 0.3;
/** A barrier that each work-item meets this often is in a loop that matters. */
const OFTEN = 4;
/** What a quicker form of a function or a division saves of its cost. */
const QUICKER = 0.8;

type Rule = (line: LineCounts, simulation: Simulation) => Cause | undefined;

const idleLanes: Rule = ({ idle }) => {
  if (!idle || !(idle.wasted >= IDLE * idle.cost)) return undefined;
  const share = formatPercent(idle.wasted / idle.cost);
  const cause = idle.loop
    ? {
        code: 'uneven-work',
        finding: `neighbouring work-items leave this loop at different turns, so ${share} of the lanes wait`,
        remedy: 'sort the work by its length, or let several work-items share a long piece',
      }
    : {
        code: 'divergence',
        finding: `neighbouring work-items go different ways here, so ${share} of the lanes wait`,
        remedy: 'arrange the work so that 32 neighbouring work-items go the same way, and all have some',
      };
  return { ...cause, waste: issueCycles(idle.wasted), onCpu: false };
};

const barriers: Rule = ({ barriers: met = 0 }, { warps }) => {
  if (met < OFTEN * warps) return undefined;
  return {
    code: 'barrier',
    finding: `each work-item waits at this barrier ${formatCount(met / warps)} times`,
    remedy: 'do more work in registers between two barriers, so that the loop has fewer turns',
    waste: { issue: met * BARRIER_CYCLES },
    onCpu: false,
  };
};

function remedyFor(operation: string): string {
  if (operation === 'an integer division')
    return 'make the divisor a constant with `defines`, or carry the quotient and the remainder along';
  if (operation === 'a division') return 'multiply by a reciprocal that is worked out once';
  return 'work it out once or from a table, or use a `native_` function where its accuracy will do';
}

const slowArithmetic: Rule = ({ slow = {} }, { lines }) => {
  const parts = Object.entries(slow).sort((a, b) => b[1] - a[1]);
  const [costliest] = parts[0] ?? [];
  if (!costliest) return undefined;
  const cost = parts.reduce((total, [, part]) => total + part, 0);
  const all = lines.reduce((total, line) => total + line.cost, 0);
  const names = new Intl.ListFormat('en-GB').format(parts.map(([name]) => name));
  return {
    code: 'slow-arithmetic',
    finding: `about ${formatPercent(cost / all)} of the kernel's instructions go to ${names}`,
    remedy: remedyFor(costliest),
    waste: issueCycles(QUICKER * cost),
    onCpu: true,
  };
};

const doubles: Rule = ({ promoted }) =>
  promoted
    ? {
        code: 'doubles',
        finding: 'floats are made doubles here, which is slow on most GPUs',
        remedy: 'write constants as `0.5f`, unless double precision is meant',
        waste: issueCycles(QUICKER * promoted),
        onCpu: true,
      }
    : undefined;

export function instructionCauses(line: LineCounts, simulation: Simulation): Cause[] {
  return [idleLanes, barriers, slowArithmetic, doubles].flatMap((rule) => rule(line, simulation) ?? []);
}
