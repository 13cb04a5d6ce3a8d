// `bench init`

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, parse, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type FoundDevice, selectDevices, surveyDevices } from '../devices/discover.js';
import { InputError } from '../protocol/errors.js';
import { writing } from '../results/folder.js';
import { Files } from '../suite/files.js';
import { type Draft, draftSuite } from './draft.js';
import { EXAMPLE } from './example.js';
import { readSignatures } from './signatures.js';

const SCHEMA = fileURLToPath(new URL('../../schemas/suite.schema.json', import.meta.url));

export interface InitOptions {
  /** The suite to write. Default: the kernel file's name with `.yaml`, in the working folder. */
  out?: string;
  /** Chooses the device whose compiler is asked. Default: the first. */
  device?: string;
}

function pathFrom(suite: string, target: string): string {
  return relative(dirname(resolve(suite)), target).replaceAll(sep, '/');
}

async function draftFor(kernelFile: string, suite: string, selector?: string): Promise<Draft> {
  const path = resolve(kernelFile);
  const source = new Files().text(path, 'source');
  const [device] = selectDevices(await surveyDevices(), selector === undefined ? [] : [selector]);
  const signatures = await readSignatures(path, source, device as FoundDevice);
  if (signatures.kernels.length === 0)
    throw new InputError(
      `${kernelFile} has no kernel\n  hint: a kernel is a function declared \`kernel void\``,
    );
  const draft = draftSuite(pathFrom(suite, path), source, signatures);
  if (draft.benchmarks === 0) throw new InputError(draft.notes.join('\n'));
  return draft;
}

/** Writes a new suite, and says where and what it guessed. */
export async function init(
  kernelFile: string | undefined,
  { out, device }: InitOptions,
): Promise<{ path: string; notes: string[] }> {
  const path = out ?? `${kernelFile === undefined ? 'example' : parse(kernelFile).name}.yaml`;
  if (existsSync(path))
    throw new InputError(
      `${path} already exists, and is left as it is\n  hint: name another file with --out`,
    );
  const { text, notes } =
    kernelFile === undefined ? { text: EXAMPLE, notes: [] } : await draftFor(kernelFile, path, device);
  writing(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `# yaml-language-server: $schema=${encodeURI(pathFrom(path, SCHEMA))}\n${text}`, {
      flag: 'wx',
    });
  });
  return { path, notes };
}
