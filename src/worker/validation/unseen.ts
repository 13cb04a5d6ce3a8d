// What a run writes, or is given to write, a check reads or a later step uses, or else the suite calls it scratch.

import { bytesOf, componentsOf } from '../../core/protocol/element.js';
import { arrayOf, fieldsOf, fullName } from '../../core/protocol/struct.js';
import { isCoveredBy } from '../../core/protocol/views.js';
import type { Validation } from '../../core/stored/journal.js';
import type { Warning } from '../../core/stored/results.js';
import type { Examination } from '../findings.js';
import { intermediatesOf } from '../inspection/problem.js';
import type { OpenCase } from '../open-case.js';
import { namesRead } from '../stages.js';
import { coverageFor, runCheck } from './run-check.js';
import { countUntouched, hasChanged, type Part } from './views.js';

/** The share of a buffer that counts as large: in one piece, or scattered as the border of a picture is. */
const LARGE = { piece: 1 / 8, scattered: 1 / 3 };

type Range = { covered: number; gap: number };

/** A check with a point for each element has been over all of them, although a mask may spare it reading some. */
function leavesMuch({ covered, gap }: Range, count: number, length: number, points: number): boolean {
  return gap > LARGE.piece * count || (count - covered > LARGE.scattered * count && points < length);
}

/**
 * Where an output is written only in part: the kind of declared work that counts more than the checks saw. There is
 * none where they read every input whole, since the output then just has room to spare.
 */
function overstatedWork(open: OpenCase, changed: Set<string>, points: number): string | undefined {
  const { job, usage, memory, start } = open;
  if (Object.keys(job.work).length === 0) return undefined;
  const coverage = coverageFor(
    open,
    job.checks.flatMap(({ reads }) => reads),
  );
  for (const check of job.checks) runCheck(open, check, { outputs: [...changed], coverage });
  const seen = [...coverage].map(([path, bits]) => {
    const { plan } = memory.get(path.replace(/^old\(|[.)].*$/g, ''));
    const range = { covered: bits.count(), gap: bits.longestGap() };
    const isInput =
      usage.run.uses.has(plan.name) &&
      !start.isPoison(plan.name) &&
      path.startsWith('old(') === changed.has(plan.name);
    return {
      plan,
      isInput,
      share: range.covered / bits.length,
      partly: leavesMuch(range, bits.length, plan.length, points),
    };
  });
  const inputs = seen.filter(({ isInput }) => isInput);
  if (inputs.length > 0 && !inputs.some(({ partly }) => partly)) return undefined;
  const most: Record<string, number> = {
    bytes: seen.reduce((total, { plan, share }) => total + share * bytesOf(plan), 0),
    items: Math.max(...seen.map(({ plan, share }) => share * plan.length)),
  };
  // Operations cannot be counted from what is read. A check of one point is of a total, whose parts may be any number.
  return Object.entries(job.work).find(
    ([kind, work]) => work > (most[kind] ?? (points > 1 ? 0 : Infinity)),
  )?.[0];
}

function unchecked(what: string, { name }: Part): Warning {
  return {
    code: 'unchecked',
    message: `no check reads ${what}`,
    remedy: `check it, or give \`${name}\` \`scratch: true\``,
  };
}

/** Only what starts as poison is certainly a result, so only that leaves a case unvalidated. */
export function unseenParts(
  open: OpenCase,
  { ranges, points }: Examination,
  changed: Set<string>,
): Pick<Validation, 'doubts' | 'remarks'> {
  const { job, usage, memory, start } = open;
  const [doubts, remarks]: [Warning[], Warning[]] = [[], []];
  const [handedOn, read] = [intermediatesOf(job), namesRead(open, false)];
  const checked = read.map((name) => memory.get(name).plan);
  for (const name of usage.run.writes) {
    const { plan } = memory.get(name);
    const poisoned = start.isPoison(name);
    const findings = poisoned && !usage.run.replaces.has(name) ? doubts : remarks;
    if (plan.scratch || (!read.includes(name) && isCoveredBy(plan, checked))) continue;
    if (!read.includes(name) && !handedOn.has(name)) {
      if (changed.has(name)) findings.push(unchecked(`\`${name}\`, which the run writes`, { name }));
      else if (poisoned)
        doubts.push({
          code: 'unwritten',
          message: `the run is given \`${name}\` to write, but never writes it, and no check reads it`,
          remedy: 'write it and check it, or give it `scratch: true`',
        });
    }
    if (!changed.has(name) || !read.includes(name)) continue;
    for (const field of plan.type.struct ? fieldsOf(plan.type.struct).map(({ path }) => path) : [undefined]) {
      const part = { name, field };
      const [path, range, count] = [
        fullName(part),
        ranges.get(fullName(part)),
        componentsOf(arrayOf(plan, field)),
      ];
      if (!range) {
        const written = hasChanged(open, part);
        if (!handedOn.has(name) && (written || poisoned))
          remarks.push(unchecked(`\`${path}\`, which the run ${written ? 'writes' : 'never writes'}`, part));
        continue;
      }
      if (!leavesMuch(range, count, plan.length, points)) continue;
      const untouched = countUntouched(open, part);
      const unread = count - untouched - range.covered;
      const kind = untouched > LARGE.piece * count && overstatedWork(open, changed, points);
      if (kind)
        doubts.push({
          code: 'unwritten',
          message: `the run never ${poisoned ? 'wrote' : 'changed'} ${untouched} of the ${count} components of \`${path}\` and no check reads them, yet \`${kind}\` counts them`,
          remedy: `launch enough work-items and check all of \`${path}\`, or count only the work that is done`,
        });
      else if (unread > LARGE.piece * count && !handedOn.has(name))
        findings.push(
          unchecked(
            `${unread} of the ${count - untouched} components that the run writes in \`${path}\``,
            part,
          ),
        );
    }
  }
  return { doubts, remarks };
}
