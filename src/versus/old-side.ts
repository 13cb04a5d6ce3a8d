// The old side of `--against`: the suite as it was at a revision.

import { realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { Plan } from '../plan/plan.js';
import { STAGES } from '../protocol/job.js';
import type { Results } from '../stored/results.js';
import { shown } from '../suite/files.js';
import { type Loaded, loadSuites } from '../suite/load.js';
import { programsIn } from '../suite/steps/index.js';
import { inCopy, type Revision, withRevisionPaths } from './revision.js';

const INCLUDE_OPTION = /(?<!\S)-I\s*(?:"([^"]+)"|(\S+))/g;

export function withoutCopy(revision: Revision, results: Results): Results {
  const respelt = <T extends { message: string }>(said: T): T => ({
    ...said,
    message: withRevisionPaths(revision, said.message),
  });
  const cases = results.cases.map((each) =>
    each.status === 'ok' ? { ...each, warnings: each.warnings.map(respelt) } : respelt(each),
  );
  return { ...results, cases };
}

export class OldSide {
  readonly loaded: Loaded;
  readonly #revision: Revision;
  /** Each `-I` that now leads into the copy, and how the suite wrote it. */
  readonly #moved = new Map<string, string>();

  constructor(revision: Revision) {
    this.#revision = revision;
    this.loaded = loadSuites([revision.suite]);
    const steps = this.loaded.benchmarks.flatMap((benchmark) => STAGES.flatMap((stage) => benchmark[stage]));
    for (const program of new Set(programsIn(steps))) {
      const { options } = program;
      if (options) program.options = { ...options, text: this.#moveIncludes(options.text) };
    }
  }

  /** The driver follows a `-I` from the working folder, where it would find today's headers. */
  #moveIncludes(options: string): string {
    return options.replace(INCLUDE_OPTION, (written, quoted?: string, plain?: string) => {
      const folder = inCopy(this.#revision, resolve(quoted ?? plain ?? ''));
      if (!folder) return written;
      const moved = /\s/.test(folder) ? `-I "${folder}"` : `-I ${folder}`;
      this.#moved.set(moved, written.replace(/\s+/g, ' '));
      return moved;
    });
  }

  /** A note on the files that no revision has, if the old side read any. */
  notes({ files }: Plan): string[] {
    const { copy, name } = this.#revision;
    const today = [...files.hashes.keys()]
      .map((path) => realpathSync(path))
      .filter((path) => !path.startsWith(copy + sep));
    return today.length > 0
      ? [`Both sides read today's ${today.map(shown).join(', ')}, which did not come from ${name}.`]
      : [];
  }

  /** Its results, with no trace of the copy. */
  named(results: Results): Results {
    const revision = this.#revision;
    const moved = [...this.#moved].sort(([a], [b]) => b.length - a.length);
    const cases = withoutCopy(revision, results).cases.map((each) => ({
      ...each,
      options: moved.reduce((text, [now, written]) => text?.replaceAll(now, () => written), each.options),
    }));
    const git = { commit: revision.commit, dirty: false };
    return { ...results, run: results.run && { ...results.run, git }, cases };
  }
}
