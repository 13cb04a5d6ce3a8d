// A run is resumed only with the suites, options and devices that it began with.

import { InputError } from '../../core/protocol/errors.js';
import type { JournalHeader, SuiteChoice } from '../../core/stored/journal.js';
import type { PlanHashes } from '../../core/stored/results.js';
import { type FoundDevice, type Survey, selectDevices } from '../devices/discover.js';
import type { Plan } from '../plan/plan.js';
import { samePlan } from '../results/upgrade.js';

export function choiceOf({ paths, selection }: Plan): SuiteChoice {
  const { set = {}, filter = [], ignoreRequires, energy } = selection;
  return { suites: paths, set, filter, ignoreRequires, energy };
}

export function hashesOf({ hash, deviceFiles, headers }: Plan): PlanHashes {
  return { plan: hash, deviceFiles, headers };
}

function refuse(
  why: string,
  hint = 'its results would not belong with those so far; start a new run',
): never {
  throw new InputError(`cannot resume: ${why}\n  hint: ${hint}`);
}

/** Refuses a setting that was given again, with another value. */
export function requireSame(name: string, given: unknown, recorded: unknown): void {
  if (given !== undefined && JSON.stringify(given) !== JSON.stringify(recorded)) {
    refuse(`${name} is now ${JSON.stringify(given)}, but was ${JSON.stringify(recorded) ?? 'not given'}`);
  }
}

/** The same for these options, which the message names by their flags. */
export function requireSameOptions<K extends string>(
  names: K[],
  given: { [name in NoInfer<K>]?: unknown },
  recorded: { [name in NoInfer<K>]?: unknown },
): void {
  for (const name of names)
    requireSame(`--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`, given[name], recorded[name]);
}

export function requireSamePlan(before: PlanHashes, plan: Plan): void {
  if (!samePlan(before, hashesOf(plan)))
    refuse('the suites or their sources are not those that the run began with');
}

export function requireSameFiles({ files, run }: JournalHeader, plan: Plan): void {
  const now = new Set(plan.files.hashes.values());
  // A checkout may have moved, so contents count and paths do not.
  const changed = files.filter(([, hash]) => !now.has(hash)).map(([path]) => path);
  const unread = changed.filter((path) => !plan.files.hashes.has(path));
  if (run.headers && unread.length > 0 && unread.length === changed.length)
    refuse(
      `the run began with files that are not read now: ${unread.join(', ')}`,
      `a relative \`-I\` is followed from the working folder, which is now ${process.cwd()}; resume from the one in which the run began, or start a new run`,
    );
  if (changed.length > 0) refuse(`a suite or source has changed since the run began: ${changed.join(', ')}`);
  requireSamePlan(run, plan);
}

/** The devices of the run, as they are now. `selectors` are those of `--device`, if it was given again. */
export function requireSameDevices(
  { devices }: JournalHeader,
  survey: Survey,
  selectors: string[] = [],
): FoundDevice[] {
  const chosen = selectDevices(survey, selectors).map(({ facts }) => facts.id);
  if (selectors.length > 0) requireSame('the device', chosen.sort(), devices.map(({ id }) => id).sort());
  return devices.map((before) => {
    const found =
      survey.devices.find(({ facts }) => facts.id === before.id) ??
      refuse(`the device ${before.name} (${before.id}) is not here`);
    for (const fact of ['driver', 'computeUnits'] as const) {
      if (found.facts[fact] !== before[fact])
        refuse(
          `the device ${before.name} has changed: its ${fact} is ${found.facts[fact]}, and was ${before[fact]}`,
        );
    }
    // Some drivers report the memory that is free. Sizes that come from it must stay as they were.
    return { ...found, facts: { ...found.facts, ...before } };
  });
}
