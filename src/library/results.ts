// What is done with results, without a device.

import { judge } from '../commands/compare/judge.js';
import type { Results } from '../core/stored/results.js';
import type { Format } from '../pipeline/report/formats.js';
import { render as renderReport } from '../pipeline/report/render.js';
import { readResults as readFile } from '../pipeline/results/read.js';
import type { CompareOptions, Comparison } from '../pipeline/verdicts/comparison.js';
import { check, checkOptions, listOf, RULES } from './options.js';

export interface RenderOptions {
  /** Default `html`. */
  format?: Format;
  /** The device that ratios refer to: a label, an id, or part of a name or platform. Default: the first. */
  baseline?: string;
  /** A name for each of the results, in order. */
  labels?: readonly string[];
  /** The text of a Handlebars template to use in place of the shipped one, for `html` or `markdown`. */
  template?: string;
}

/** Reads a results file, or the one in a folder. Throws an `InputError` for one that is missing or damaged. */
export function readResults(path: string): Results {
  check('path', path, RULES.text);
  return readFile(path);
}

/**
 * Gives a verdict on each case that `base` and `next` both have.
 * Throws an `InputError` where their devices cannot be paired.
 */
export function compare(base: Results, next: Results, options: CompareOptions = {}): Comparison {
  check('base', base, RULES.results);
  check('next', next, RULES.results);
  return judge({ base, next }, checkOptions(options, { pairs: RULES.pairs, threshold: RULES.share }))
    .comparison;
}

/** The text of one report over any number of runs. A Markdown report has no charts, since they are files. */
export async function render(
  results: Results | readonly Results[],
  options: RenderOptions = {},
): Promise<string> {
  check('results', results, RULES.manyResults);
  const { format, baseline, labels, template } = checkOptions(options, {
    format: RULES.text,
    baseline: RULES.text,
    labels: [
      'a list of strings',
      (value) => listOf(value).every((label) => typeof (label ?? '') === 'string'),
    ],
    template: RULES.text,
  });
  return (await renderReport(listOf(results), { format, baseline, labels: listOf(labels), template })).text;
}
