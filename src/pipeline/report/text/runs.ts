import type { GitState, RunRecord } from '../../../core/stored/results.js';

/** `3f2a1bc`, or `3f2a1bc-dirty` as `git describe` has it. */
export function formatCommit({ commit, dirty }: GitState): string {
  return commit.slice(0, 7) + (dirty ? '-dirty' : '');
}

/** `2026-01-02 03:04 UTC` */
export function formatStart({ started }: RunRecord): string {
  return started.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC');
}
