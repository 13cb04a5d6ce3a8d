// Part of the build: replaces the built suite/schema.js with a module that loads its validators ready-made.
import { writeFileSync } from 'node:fs';
import standalone from 'ajv/dist/standalone/index.js';
import { COMPILERS, validatorOf } from '../dist/pipeline/suite/schema.js';

const write = (name, code) => writeFileSync(new URL(`../dist/pipeline/suite/${name}`, import.meta.url), code);

for (const [kind, ajv] of Object.entries(COMPILERS))
  write(`schema-${kind}.cjs`, standalone(ajv, validatorOf(kind)));
write(
  'schema.js',
  `import { createRequire } from 'node:module';
const require = createRequire(import.meta.url);
export const validatorOf = (kind) => require('./schema-' + kind + '.cjs');
`,
);
