import { InputError } from '../../core/protocol/errors.js';

export const FORMATS = [
  'terminal',
  'html',
  'markdown',
  'csv',
  'google-benchmark',
  'github-action',
  'junit',
  'header',
  'tuning',
] as const;

export type Format = (typeof FORMATS)[number];

export const COMPARISON_FORMATS = ['terminal', 'html', 'markdown', 'json'] as const;

export type ComparisonFormat = (typeof COMPARISON_FORMATS)[number];

const ENDINGS: Record<string, string> = {
  txt: 'terminal',
  htm: 'html',
  md: 'markdown',
  xml: 'junit',
  h: 'header',
  hpp: 'header',
};

/** The one of `formats` that a word stands for: its name, or the ending of its files. */
export function formatNamed<F extends string>(word: string, formats: readonly F[]): F | undefined {
  return formats.find((format) => format === word || format === ENDINGS[word]);
}

export function checkTemplateFormat(template: string | undefined, format: Format | ComparisonFormat): void {
  if (template !== undefined && format !== 'html' && format !== 'markdown') {
    throw new InputError(`a template needs the format html or markdown, not ${format}`);
  }
}
