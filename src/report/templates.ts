import { readFileSync } from 'node:fs';
import Handlebars from 'handlebars';
import { InputError, messageOf } from '../protocol/errors.js';
import { escapeMarkdown, fence } from './text/markdown-text.js';
import { printable } from './text/text.js';

const FOLDER = new URL('../../reports/', import.meta.url);

const PARTIALS = [
  'head.html',
  'chart.html',
  'table.html',
  'problems.html',
  'chart.md',
  'table.md',
  'problems.md',
];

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
  return readFileSync(new URL(file, FOLDER), 'utf8');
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

function runtime(): Handlebars.RuntimeOptions {
  return {
    helpers: { markdown: escapeMarkdown, fence },
    partials: {
      ...Object.fromEntries(PARTIALS.map((name) => [name, shipped(`partials/${name}`)])),
      style: () => read('page.css'),
      script: () => read('page.js'),
    },
  };
}

/** Compiles shipped templates and their partials now. Handlebars would put that off until their first use. */
export function precompile(names: string[]): void {
  for (const name of [...names, ...PARTIALS.map((partial) => `partials/${partial}`)]) fill(name, {});
}

/** Fills the shipped template `name`, such as `report.html`, or the `replacement` that a user wrote for it. */
export function fill(name: string, view: object, replacement?: string): string {
  if (replacement === undefined) return printable(shipped(name)(view, runtime()));
  try {
    return printable(compile(name, replacement)(view, runtime()));
  } catch (error) {
    throw new InputError(`the template is faulty: ${messageOf(error)}`);
  }
}
