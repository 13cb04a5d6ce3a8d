// Part of the build: compiles the suite schema, which at run time would take a third of `bench plan`'s time.
import { readFileSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';

const schema = JSON.parse(readFileSync(new URL('../schemas/suite.schema.json', import.meta.url), 'utf8'));

function compile(name, options) {
  const ajv = new Ajv({
    strict: false,
    ownProperties: true,
    messages: false,
    code: { source: true },
    ...options,
  });
  writeFileSync(new URL(`../dist/suite/${name}`, import.meta.url), standalone(ajv, ajv.compile(schema)));
}

compile('schema.cjs', {});
// For messages: it lists every error with its part of the schema. It is larger, so only a faulty suite loads it.
compile('schema-errors.cjs', { allErrors: true, verbose: true });
