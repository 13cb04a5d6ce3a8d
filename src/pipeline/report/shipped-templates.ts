// To compile the shipped templates takes a quarter of a short run, so scripts/precompile.mjs replaces the built file
// with one that has them ready-made.

import type Handlebars from 'handlebars';
import { compileTemplate, readShipped } from './template-source.js';

const compiled = new Map<string, Handlebars.TemplateDelegate>();

export function shipped(name: string): Handlebars.TemplateDelegate {
  const template = compiled.get(name) ?? compileTemplate(name, readShipped(`${name}.hbs`));
  compiled.set(name, template);
  return template;
}
