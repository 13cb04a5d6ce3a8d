import type { Comparison } from '../verdicts/comparison.js';
import { type ComparisonFormat, checkTemplateFormat } from './formats.js';
import { fill } from './templates.js';
import { lastLine, renderComparisonTerminal } from './terminal/comparison.js';
import { type ComparisonOrigin, comparisonView } from './view/comparison.js';
import { abridge } from './view/table.js';

/** Rows of a section in Markdown, so that eight sections of long rows fit in a comment on GitHub. */
const MOST_MARKDOWN_ROWS = 44;

export interface ComparisonRenderOptions extends ComparisonOrigin {
  /** Default `terminal`. */
  format?: ComparisonFormat;
  /** The text of a Handlebars template to use in place of the shipped one, for `html` or `markdown`. */
  template?: string;
  /** For `terminal`. Default false. */
  color?: boolean;
}

/** A comparison as text. Throws an `InputError` for a faulty template. */
export function renderComparison(comparison: Comparison, options: ComparisonRenderOptions = {}): string {
  const { format = 'terminal', template, color = false } = options;
  checkTemplateFormat(template, format);
  if (format === 'json') return `${JSON.stringify(comparison, null, 2)}\n`;
  const view = comparisonView(comparison, options);
  if (format === 'terminal') return renderComparisonTerminal(view, color);
  if (format === 'html') return fill('compare.html', view, template);
  const sections = view.sections.map((section) => ({
    ...section,
    table: abridge(section.table, MOST_MARKDOWN_ROWS),
  }));
  return fill('compare.md', template === undefined ? { ...view, sections } : view, template);
}

export function summaryOf(comparison: Comparison): string {
  return lastLine(comparisonView(comparison), false);
}
