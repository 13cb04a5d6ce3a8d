// Part of the build: replaces the built modules that would compile the suite's schema and the shipped templates with
// ones that have them ready-made.
import { readdirSync, writeFileSync } from 'node:fs';
import standalone from 'ajv/dist/standalone/index.js';
import Handlebars from 'handlebars';
import { OPTIONS, parseTemplate, readShipped } from '../dist/pipeline/report/template-source.js';
import { COMPILERS, validatorOf } from '../dist/pipeline/suite/schema.js';

const write = (path, code) => writeFileSync(new URL(`../dist/pipeline/${path}`, import.meta.url), code);

for (const [kind, ajv] of Object.entries(COMPILERS))
  write(`suite/schema-${kind}.cjs`, standalone(ajv, validatorOf(kind)));
write(
  'suite/schema.js',
  `import { createRequire } from 'node:module';
const require = createRequire(import.meta.url);
export const validatorOf = (kind) => require('./schema-' + kind + '.cjs');
`,
);

const templates = readdirSync(new URL('../reports', import.meta.url), { recursive: true })
  .filter((file) => file.endsWith('.hbs'))
  .map((file) => {
    const name = file.replaceAll('\\', '/').slice(0, -'.hbs'.length);
    const code = Handlebars.precompile(parseTemplate(name, readShipped(`${name}.hbs`)), OPTIONS);
    return `${JSON.stringify(name)}: Handlebars.template(${code}),\n`;
  });
write(
  'report/shipped-templates.js',
  `import Handlebars from 'handlebars';
const templates = {\n${templates.join('')}};
export const shipped = (name) => templates[name];
`,
);
