import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import Handlebars from 'handlebars';
import { InputError, messageOf } from '../../core/protocol/errors.js';

const FOLDER = new URL('../../../reports/', import.meta.url);

export const OPTIONS = { preventIndent: true };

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

/** A file of the folder `reports/`. */
export function readShipped(file: string): string {
  const path = fileURLToPath(new URL(file, FOLDER));
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new InputError(
      `cannot read the shipped template ${path}: ${messageOf(error)}\n  hint: install opencl-bench again`,
    );
  }
}

export function parseTemplate(name: string, source: string): hbs.AST.Program {
  const program = Handlebars.parseWithoutProcessing(source);
  if (name.endsWith('.md')) new MarkdownEscaper().accept(program);
  return program;
}

export function compileTemplate(name: string, source: string): Handlebars.TemplateDelegate {
  return Handlebars.compile(parseTemplate(name, source), OPTIONS);
}
