// Drivers look for headers from the working folder, so the old side of a comparison is built from its own.

import type { ProgramPlan } from '../core/protocol/steps/launch.js';

export async function inWorkingFolder<T>(
  plan: ProgramPlan | undefined,
  work: () => T | Promise<T>,
): Promise<T> {
  if (!plan?.workingFolder) return work();
  const before = process.cwd();
  process.chdir(plan.workingFolder);
  try {
    return await work();
  } finally {
    process.chdir(before);
  }
}
