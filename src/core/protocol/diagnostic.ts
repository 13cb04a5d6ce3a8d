import { InputError } from './errors.js';

/** A stretch of one line of a file. Lines and columns count from 1. */
export interface Location {
  file: string;
  line: number;
  column: number;
  length: number;
  /** The whole line. */
  excerpt: string;
}

export interface Diagnostic {
  message: string;
  at: Location;
  /** The parameters of the case that shows the fault, where not every case does. */
  context?: string;
  hint?: string;
}

/** Longer lines are cut to the part around the fault, so that it fits a terminal. */
const EXCERPT_WIDTH = 120;

export function formatDiagnostic({ message, at, context, hint }: Diagnostic): string {
  const skipped = at.excerpt.length > EXCERPT_WIDTH ? Math.max(0, at.column - EXCERPT_WIDTH / 2) : 0;
  const excerpt = at.excerpt.slice(skipped, skipped + EXCERPT_WIDTH).replace(/\p{Cc}/gu, ' ');
  const indent = at.column - 1 - skipped;
  const carets = '^'.repeat(Math.max(1, Math.min(at.length, excerpt.length - indent)));
  const number = String(at.line).padStart(5);
  return [
    `${at.file}:${at.line}:${at.column}: error: ${message}`,
    `${number} | ${excerpt}`,
    `${' '.repeat(number.length)} | ${' '.repeat(indent)}${carets}`,
    ...(context ? [`  in the case ${context}`] : []),
    ...(hint ? [`  hint: ${hint}`] : []),
  ].join('\n');
}

/** One or more faults in a suite. The message holds them all, laid out for a terminal. */
export class SuiteError extends InputError {
  override name = 'SuiteError';
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join('\n\n'));
    this.diagnostics = diagnostics;
  }
}

export function fail(at: Location, message: string, hint?: string): never {
  throw new SuiteError([{ at, message, hint }]);
}
