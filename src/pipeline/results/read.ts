import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv, type ValidateFunction } from 'ajv';
import { InputError, messageOf } from '../../core/protocol/errors.js';
import { caseKey, describeCase } from '../../core/stored/identity.js';
import { RESULTS_VERSION, type Results } from '../../core/stored/results.js';
import { JOURNAL_FILE, RESULTS_FILE } from './folder.js';
import { refuseNewer } from './upgrade.js';

export { RESULTS_FILE };

let validator: ValidateFunction<Results> | undefined;

const FROM_JOURNAL = '`bench run --resume DIR` writes the results of a run again from its journal';

/** Refuses a folder without results, where what it holds shows what the user meant. */
function checkFolder(folder: string): void {
  const names = readdirSync(folder);
  if (names.includes(RESULTS_FILE)) return;
  const run = names.find((name) => existsSync(join(folder, name, RESULTS_FILE)));
  const hint = names.includes(JOURNAL_FILE)
    ? FROM_JOURNAL
    : run && `name the runs inside it, such as ${join(folder, run)}`;
  if (hint) throw new Error(`${folder} has no such file\n  hint: ${hint}`);
}

/** Reads a results file, or the one in a folder. Throws an `InputError` for anything else. */
export function readResults(path: string): Results {
  let file = path;
  let text: string;
  try {
    if (statSync(path).isDirectory()) {
      file = join(path, RESULTS_FILE);
      checkFolder(path);
    }
    text = new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    throw new InputError(`cannot read results from ${file}: ${messageOf(error)}`);
  }
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    if (/\.ya?ml$/i.test(file))
      throw new InputError(
        `${file} is a suite, and holds no results\n  hint: \`bench run\` measures it, and names the folder of its results`,
      );
    throw new InputError(
      `${file} is cut short, or is not JSON in UTF-8: ${messageOf(error).replaceAll('\0', '')}\n  hint: ${FROM_JOURNAL}`,
    );
  }
  return checkResults(data, file);
}

/** Validates data against the results schema, and against the rules that a schema cannot state. */
export function checkResults(data: unknown, file: string): Results {
  refuseNewer(file, (data as Partial<Results> | null)?.version, RESULTS_VERSION);
  validator ??= new Ajv({ strict: false, validateSchema: false }).compile<Results>(
    JSON.parse(readFileSync(new URL('../../../schemas/results.schema.json', import.meta.url), 'utf8')),
  );
  if (!validator(data)) {
    const [first] = validator.errors ?? [];
    throw new InputError(
      `${file} is not an opencl-bench results file: ${first?.instancePath || 'the top level'} ${first?.message}`,
    );
  }
  const fault = inconsistency(data);
  if (fault) throw new InputError(`${file} is damaged: ${fault}`);
  return data;
}

function inconsistency({ devices, cases }: Results): string | undefined {
  const ids = new Set(devices.map(({ id }) => id));
  const seen = new Set<string>();
  for (const result of cases) {
    if (!ids.has(result.device)) return `${describeCase(result)} names the unlisted device ${result.device}`;
    const key = result.device + caseKey(result);
    if (seen.has(key)) return `${describeCase(result)} stands twice for the device ${result.device}`;
    seen.add(key);
  }
  return undefined;
}
