import { readdirSync, statSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { suggest } from '../../core/expression/fault.js';
import { InputError } from '../../core/protocol/errors.js';

const FOLDER = fileURLToPath(new URL('../../../suites/', import.meta.url));

export function shippedNames(): string[] {
  return readdirSync(FOLDER).map((file) => parse(file).name);
}

export function shippedSuite(name: string): string {
  return join(FOLDER, `${name}.yaml`);
}

/** The absolute path of a suite. A bare name that is no file in `folder` means a shipped suite. */
export function locateSuite(given: string, folder = '.'): string {
  const path = resolve(folder, given);
  if (!/^[\w-]+$/.test(given) || statSync(path, { throwIfNoEntry: false })?.isFile()) return path;
  const names = shippedNames();
  if (names.includes(given)) return shippedSuite(given);
  throw new InputError(
    `there is no file or shipped suite \`${given}\`\n  hint: ${suggest(given, names) ?? `the shipped suites are ${names.join(', ')}`}`,
  );
}
