// From a case's profiles to what is wrong on which line, and to its annotated source.

import { linesOf } from '../../../core/protocol/source-text.js';
import type { AnnotatedLine, LineFinding } from '../../../core/stored/explanation.js';
import type { KernelProfile, LineCounts, Simulation, SourceLine } from '../../../core/stored/profile.js';
import type { MeasuredCase } from '../../../core/stored/results.js';
import { groupBy } from '../../../pipeline/results/group-by.js';
import { accessCauses } from './access-causes.js';
import { instructionCauses } from './instruction-causes.js';
import { Model, together } from './model.js';

/** A cause that costs less of its kernel's time is not listed. */
const LISTED = 0.03;
/** Lines that were not run are shown between two that were, unless there are more than this. */
const GAP = 6;
const LONGEST_LINE = 200;
/** Past this many lines, only the costliest and their surroundings are kept. */
const MOST_LINES = 120;

/** The share of a run's time that a kernel takes. */
export function weightOf(kernel: string, { timeline }: MeasuredCase): number {
  return timeline?.steps.reduce((total, step) => total + (step.kernel === kernel ? step.share : 0), 0) ?? 1;
}

/** Reads the users' files, each once. A line of a file that is gone is empty. */
export class Sources {
  readonly #files = new Map<string, string[]>();

  textOf({ file, line }: SourceLine): string {
    if (!this.#files.has(file)) this.#files.set(file, linesOf(file));
    return (this.#files.get(file)?.[line - 1] ?? '').trimEnd().slice(0, LONGEST_LINE);
  }
}

type Found = Omit<LineFinding, 'kernel' | 'excerpt'>;

/** Several accesses of a line with one cause are one finding, in the words of the worst. */
function findingsAt(counts: LineCounts, simulation: Simulation, model: Model): Found[] {
  const causes = [
    ...accessCauses(counts.accesses ?? [], simulation),
    ...instructionCauses(counts, simulation),
  ];
  return groupBy(causes, ({ code }) => code).map((alike) => {
    const { code, finding, remedy, onCpu } = alike.reduce((a, b) =>
      model.saving(b.waste) > model.saving(a.waste) ? b : a,
    );
    const cost = model.saving(together(...alike.map(({ waste }) => waste)));
    return { code, file: counts.file, line: counts.line, finding, remedy, cost, onCpu };
  });
}

/** The costliest first. */
export function lineFindings(result: MeasuredCase, sources: Sources): LineFinding[] {
  const all = (result.profiles ?? []).flatMap(({ kernel, simulation }) => {
    if (!simulation) return [];
    const model = new Model(simulation);
    return simulation.lines
      .flatMap((line) => findingsAt(line, simulation, model))
      .filter(({ cost }) => cost >= LISTED)
      .map((found) => ({
        ...found,
        kernel,
        cost: found.cost * weightOf(kernel, result),
        excerpt: sources.textOf(found).trim(),
      }));
  });
  return all.sort((a, b) => b.cost - a.cost);
}

/** Counters tell where the time goes, and without them the model does. */
function sharesOf({ simulation, counters }: KernelProfile): (SourceLine & { share: number })[] {
  if (counters) return counters.lines.map((line) => ({ ...line, share: line.samples }));
  const model = simulation && new Model(simulation);
  return model ? simulation.lines.map((line) => ({ ...line, share: model.shareOf(line) })) : [];
}

export function annotatedSource(result: MeasuredCase, sources: Sources): AnnotatedLine[] {
  const shares = (result.profiles ?? []).flatMap((profile) =>
    sharesOf(profile).map((each) => ({ ...each, share: each.share * weightOf(profile.kernel, result) })),
  );
  const run = groupBy(shares, ({ file, line }) => `${line} ${file}`)
    .map((same) => ({ ...same[0], share: same.reduce((total, { share }) => total + share, 0) }))
    .filter((each) => sources.textOf(each) !== '')
    .sort((a, b) => b.share - a.share)
    .slice(0, MOST_LINES)
    .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  return run.flatMap(({ file, line, share }, at) => {
    const before = run[at - 1];
    const from = before?.file === file && line - before.line <= GAP ? before.line + 1 : Math.max(1, line - 1);
    return Array.from({ length: line - from + 1 }, (_, step) => ({
      file,
      line: from + step,
      text: sources.textOf({ file, line: from + step }),
      share: from + step === line ? Number(share.toFixed(4)) : 0,
    }));
  });
}
