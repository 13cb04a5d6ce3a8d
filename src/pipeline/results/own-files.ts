// Tells the files that bench wrote from a user's, by how they begin. A name alone proves nothing.

import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';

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

const CHECKSUM = /<!-- opencl-bench checksum \w+ -->/g;

/** Ends a page or a Markdown report with a hash of its text, so that an edit shows. */
export function withChecksum(text: string): string {
  if (!isReport(kindOfText(text))) return text;
  return `${text}<!-- opencl-bench checksum ${createHash('sha256').update(text).digest('hex').slice(0, 16)} -->\n`;
}

function isReport(kind: FileKind): boolean {
  return kind === 'page' || kind === 'markdown';
}

/** Reports of release 0.1 have no checksum, and so never count as edited. */
function isEdited(text: string): boolean {
  const checksum = [...text.matchAll(CHECKSUM)].at(-1);
  return !!checksum && text !== withChecksum(text.slice(0, checksum.index));
}

/** A file that is not there counts as empty, and a report that was edited as the user's. */
export function kindOfFile(path: string): FileKind {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return stats ? 'other' : 'empty';
  const [file, head] = [openSync(path, 'r'), Buffer.alloc(HEAD_BYTES)];
  try {
    const kind = kindOfText(new TextDecoder().decode(head.subarray(0, readSync(file, head))));
    return isReport(kind) && isEdited(readFileSync(path, 'utf8')) ? 'other' : kind;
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
