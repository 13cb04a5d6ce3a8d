// Tells the files that bench wrote from a user's, by how they begin. A name alone proves nothing.

import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** A run's records, which cannot be made again without measuring. */
const RECORDS = {
  results: /^\{\s*"version":\s*\d+,\s*"(run|devices)":/,
  journal: /^\{"journal":\d+,/,
  'Slurm submission': /^\{\s*"submission":\s*\d+,/,
};

/** These follow the templates in `reports/`, of this release and of earlier ones. */
const REPORTS = {
  page: /^<!doctype html>.*<title>[^<]* · opencl-bench<\/title>/s,
  markdown: /^# OpenCL benchmarks: /,
  chart: /^<svg xmlns=[^>]* font-family="system-ui, sans-serif".*<rect class="paper" width="100%"/s,
};

/** A full disk or a crash may leave an empty file, which holds nothing to lose. */
const KINDS = { ...RECORDS, ...REPORTS, empty: /^$/ };
export type FileKind = keyof typeof KINDS | 'other';

const HEAD_BYTES = 2 ** 16;

export function kindOfText(text: string): FileKind {
  const head = text.slice(0, HEAD_BYTES);
  return (Object.keys(KINDS) as (keyof typeof KINDS)[]).find((kind) => KINDS[kind].test(head)) ?? 'other';
}

/** A file that is not there counts as empty. */
export function kindOfFile(path: string): FileKind {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return stats ? 'other' : 'empty';
  const [file, head] = [openSync(path, 'r'), Buffer.alloc(HEAD_BYTES)];
  try {
    return kindOfText(new TextDecoder().decode(head.subarray(0, readSync(file, head))));
  } finally {
    closeSync(file);
  }
}

export function isRecord(kind: FileKind): boolean {
  return kind in RECORDS;
}

/** Whether a file of this kind can be written there without the loss of anything else. */
export function isFreeFor(kind: FileKind, path: string): boolean {
  return [kind, 'empty'].includes(kindOfFile(path));
}
