// Part of the build: compiles the suite schema ahead, which would take a third of `bench plan`'s time.
import { readFileSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';

const schema = JSON.parse(readFileSync(new URL('../schemas/suite.schema.json', import.meta.url), 'utf8'));
// src/suite/explain-shape.ts words the messages. It needs every error, each with its part of the schema.
const ajv = new Ajv({
  strict: false,
  ownProperties: true,
  allErrors: true,
  verbose: true,
  messages: false,
  code: { source: true },
});
writeFileSync(new URL('../dist/suite/schema.cjs', import.meta.url), standalone(ajv, ajv.compile(schema)));
