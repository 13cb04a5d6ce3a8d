import Handlebars from 'handlebars';
import { InputError, messageOf } from '../../core/protocol/errors.js';
import { shipped } from './shipped-templates.js';
import { compileTemplate, readShipped } from './template-source.js';
import { escapeMarkdown, fence, markdownProse } from './text/markdown-text.js';
import { printable, splitCode } from './text/text.js';

const PARTIALS = [
  'head.html',
  'chart.html',
  'table.html',
  'problems.html',
  'groups.html',
  'summary.html',
  'benchmark.html',
  'reasons.html',
  'explanation.html',
  'change.html',
  'change.md',
  'groups.md',
  'chart.md',
  'table.md',
  'problems.md',
];

/** Each list is joined in this order, into the page's one style sheet and its one script. */
const STYLES = ['base', 'contents', 'cards', 'top', 'charts', 'explanation', 'tables', 'phone', 'print'];
const SCRIPTS = ['page', 'filter', 'samples', 'tables', 'charts'];

/** The scripts import only from each other, which they need not once they are one module. */
const MODULE_WORDS = /^import .*\n|^export /gm;

function htmlProse(message: unknown): string {
  return splitCode(message)
    .map((part) => Handlebars.escapeExpression(part))
    .map((part, index) => (index % 2 === 1 ? `<code>${part}</code>` : part))
    .join('');
}

function runtime(name: string): Handlebars.RuntimeOptions {
  return {
    helpers: { markdown: escapeMarkdown, fence, prose: name.endsWith('.md') ? markdownProse : htmlProse },
    partials: {
      ...Object.fromEntries(PARTIALS.map((each) => [each, shipped(`partials/${each}`)])),
      style: () => STYLES.map((each) => readShipped(`styles/${each}.css`)).join(''),
      script: () =>
        SCRIPTS.map((each) => readShipped(`scripts/${each}.js`).replace(MODULE_WORDS, '')).join('\n'),
    },
  };
}

function withUsersTemplate<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`the template is faulty: ${messageOf(error)}`);
  }
}

/** Refuses a user's template that cannot be parsed. */
export function checkTemplate(source: string): void {
  withUsersTemplate(() => Handlebars.parse(source));
}

/** Fills the shipped template `name`, such as `report.html`, or the `replacement` that a user wrote for it. */
export function fill(name: string, view: object, replacement?: string): string {
  if (replacement === undefined) return printable(shipped(name)(view, runtime(name)));
  return withUsersTemplate(() => printable(compileTemplate(name, replacement)(view, runtime(name))));
}
