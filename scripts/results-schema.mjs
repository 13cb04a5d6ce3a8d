// Derives the JSON Schema of results files from their types. With --check, only compares.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createGenerator } from 'ts-json-schema-generator';

const target = new URL('../schemas/results.schema.json', import.meta.url);
const schema = createGenerator({
  path: fileURLToPath(new URL('../src/core/stored/results.ts', import.meta.url)),
  skipTypeCheck: true,
  // A later release may add fields without raising the version.
  additionalProperties: true,
}).createSchema('Results');
const text = `${JSON.stringify(schema, null, 2)}\n`;

if (!process.argv.includes('--check')) writeFileSync(target, text);
else if (readFileSync(target, 'utf8') !== text) {
  console.error('schemas/results.schema.json is out of date: run `npm run schemas`');
  process.exitCode = 1;
}
