// The suite schema as validators. Compiling one would take a third of `bench plan`'s time, so
// scripts/precompile.mjs replaces the built file with one that loads them ready-made.

import { readFileSync } from 'node:fs';
import { Ajv, type ValidateFunction } from 'ajv';

const schema = JSON.parse(
  readFileSync(new URL('../../../schemas/suite.schema.json', import.meta.url), 'utf8'),
);
const options = { strict: false, ownProperties: true, messages: false, code: { source: true } };

export const COMPILERS = {
  quick: new Ajv(options),
  /** Lists every error with its part of the schema. It is larger, so only a faulty suite needs it. */
  verbose: new Ajv({ ...options, allErrors: true, verbose: true }),
};

export function validatorOf(kind: keyof typeof COMPILERS): ValidateFunction {
  return COMPILERS[kind].compile(schema);
}
