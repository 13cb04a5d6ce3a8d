import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import Handlebars from 'handlebars';
import { InputError, messageOf } from '../../core/protocol/errors.js';
import { escapeMarkdown, fence, markdownProse } from './text/markdown-text.js';
import { printable, splitCode } from './text/text.js';

const FOLDER = new URL('../../../reports/', import.meta.url);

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

/** Handlebars escapes for HTML alone, so in Markdown each `{{x}}` is rewritten to `{{{markdown x}}}`. */
class MarkdownEscaper extends Handlebars.Visitor {
  override MustacheStatement(mustache: hbs.AST.MustacheStatement): void {
    if (!mustache.escaped) return;
    const { path, params, hash, loc } = mustache;
    const call = { type: 'SubExpression', path, params, hash, loc };
    Object.assign(mustache, {
      path: { type: 'PathExpression', data: false, depth: 0, parts: ['markdown'], original: 'markdown', loc },
      params: [params.length > 0 ? call : path],
      hash: undefined,
      escaped: false,
    });
  }
}

function read(file: string): string {
  const path = fileURLToPath(new URL(file, FOLDER));
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new InputError(
      `cannot read the shipped template ${path}: ${messageOf(error)}\n  hint: install opencl-bench again`,
    );
  }
}

function compile(name: string, source: string): Handlebars.TemplateDelegate {
  const program = Handlebars.parseWithoutProcessing(source);
  if (name.endsWith('.md')) new MarkdownEscaper().accept(program);
  return Handlebars.compile(program, { preventIndent: true });
}

const compiled = new Map<string, Handlebars.TemplateDelegate>();

function shipped(name: string): Handlebars.TemplateDelegate {
  const template = compiled.get(name) ?? compile(name, read(`${name}.hbs`));
  compiled.set(name, template);
  return template;
}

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
      style: () => STYLES.map((each) => read(`styles/${each}.css`)).join(''),
      script: () => SCRIPTS.map((each) => read(`scripts/${each}.js`).replace(MODULE_WORDS, '')).join('\n'),
    },
  };
}

/** Compiles shipped templates and their partials now. Handlebars would put that off until their first use. */
export function precompile(names: string[]): void {
  for (const name of [...names, ...PARTIALS.map((partial) => `partials/${partial}`)]) fill(name, {});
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
  return withUsersTemplate(() => printable(compile(name, replacement)(view, runtime(name))));
}
