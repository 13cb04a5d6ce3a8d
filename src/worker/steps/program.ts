// Runs a user's program in a scratch folder. What it leaves there is cached under a hash of all its
// inputs, so the cases and rounds of a run that ask the same of it share one call, even across workers.

import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  closeSync,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { contentsOf, scan } from '../../core/data/data-file.js';
import { formatDiagnostic } from '../../core/protocol/diagnostic.js';
import { componentsOf } from '../../core/protocol/element.js';
import type { Fill } from '../../core/protocol/fills.js';
import { type BufferPlan, shapeOf } from '../../core/protocol/job.js';
import type { Failure, RoundRequest } from '../../core/protocol/messages.js';
import { PARAMETERS_FILE, type ProgramStep } from '../../core/protocol/steps/program.js';
import { CaseFailure } from '../case-failure.js';
import { fillBuffer } from '../fills/index.js';
import { checksumsOf } from '../memory/checksum.js';
import { storedContents } from '../memory/paging.js';
import { saveNumpy } from '../memory/save-numpy.js';
import type { CommandContext, PreparedStep } from './context.js';

/** A program gets this share of the case's timeout, so that it is ended, and its output read, before the worker is. */
const SHARE_OF_TIMEOUT = 3 / 4;
/** Past this many bytes of outputs, the oldest are deleted. */
const MOST_KEPT = 2 ** 31;
/** Of standard error, this many bytes from its end are shown. */
const MOST_SHOWN = 4096;

/** How a call ended: in a fill for each output, or in a failure. */
type Call = { fills: Fill[] } | { failure: Failure };
const CALL_FILE = 'call.json';

function endOf(path: string): string {
  const [file, bytes] = [openSync(path, 'r'), Buffer.alloc(MOST_SHOWN)];
  const read = readSync(file, bytes, 0, MOST_SHOWN, Math.max(0, statSync(path).size - MOST_SHOWN));
  closeSync(file);
  return bytes.toString('utf8', 0, read).trimEnd();
}

/** Why a program failed. `message` follows its name in a sentence. */
class Misbehaviour extends Error {
  readonly hint: string | undefined;
  readonly status: Failure['status'];

  constructor(message: string, hint?: string, status: Failure['status'] = 'error') {
    super(message);
    this.hint = hint;
    this.status = status;
  }
}

function execute(
  { command }: ProgramStep,
  folder: string,
  errors: string,
  seed: number,
  timeout: number,
): void {
  const [executable = '', ...args] = command;
  // A pipe would be held open by any process that the program leaves behind.
  const stderr = openSync(errors, 'w');
  const { error, status, signal } = spawnSync(executable, args, {
    cwd: folder,
    env: { ...process.env, PWD: folder, BENCH_SEED: String(seed) },
    stdio: ['ignore', 'inherit', stderr],
    timeout: Math.ceil(timeout / 1e6),
    killSignal: 'SIGKILL',
  });
  closeSync(stderr);
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (code === 'ETIMEDOUT')
    throw new Misbehaviour(
      `did not end within ${Number((timeout / 1e9).toPrecision(3))} s`,
      'look for an endless loop, or raise `timeout`',
      'timeout',
    );
  if (code === 'ENOENT')
    throw new Misbehaviour(
      'was not found',
      'it is looked for beside the suite and on the PATH; each argument is an item of the list',
    );
  if (error)
    throw new Misbehaviour(
      `could not be started (${code})`,
      'name its interpreter first, as in `[python3, reference.py]`',
    );
  if (status !== 0) throw new Misbehaviour(signal ? `was killed by ${signal}` : `exited with code ${status}`);
}

/** Puts a copy in place of a link, whose target may be deleted or changed while the output is still in use. */
function unlinked(path: string): string {
  if (lstatSync(path).isSymbolicLink()) {
    const target = realpathSync(path);
    rmSync(path);
    copyFileSync(target, path);
  }
  return path;
}

function outputFill(plan: BufferPlan, folder: string): Fill {
  const name = `${plan.name}.npy`;
  const refuse = (why: string): never => {
    throw new Misbehaviour(`left ${name}, which ${why}`);
  };
  if (!statSync(join(folder, name), { throwIfNoEntry: false })?.isFile())
    throw new Misbehaviour(
      `left no ${name}`,
      `write it to the working folder, as with \`numpy.save('${name}', …)\``,
    );
  const { fill, count } = contentsOf(
    scan(unlinked(join(folder, name))),
    plan.type,
    { format: 'npy' },
    refuse,
  );
  const [each, unit] = plan.type.struct ? [plan.type.struct.size, 'records'] : [1, 'components'];
  if (count !== componentsOf(plan))
    refuse(`has ${count / each} ${unit}, but \`${plan.name}\` has ${componentsOf(plan) / each}`);
  return fill;
}

/** Calls the program in `folder`, and leaves only its outputs there. */
function call(
  step: ProgramStep,
  folder: string,
  timeout: number,
  { memory, queue, request }: CommandContext,
): Call {
  const errors = `${folder}.stderr`;
  writeFileSync(join(folder, PARAMETERS_FILE), step.parameters);
  for (const { plan, storage } of step.inputs.map((name) => memory.get(name)))
    saveNumpy(folder, plan, storedContents(queue, storage, plan.type));
  try {
    execute(step, folder, errors, request.seed, timeout);
    return { fills: step.outputs.map((name) => outputFill(memory.get(name).plan, folder)) };
  } catch (error) {
    if (!(error instanceof Misbehaviour)) throw error;
    const { message, hint, status } = error;
    const name = step.command.map((word) => (existsSync(word) ? basename(word) : word)).join(' ');
    const said = endOf(errors);
    const diagnostic = formatDiagnostic({ at: step.at, message: `\`${name}\` ${message}`, hint });
    return {
      failure: { status, message: said ? `${diagnostic}\nIts standard error:\n${said}` : diagnostic },
    };
  } finally {
    rmSync(errors, { force: true });
    for (const name of readdirSync(folder))
      if (!step.outputs.some((output) => name === `${output}.npy`))
        rmSync(join(folder, name), { recursive: true, force: true });
  }
}

function makeRoom(root: string): void {
  const kept = readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(root, name))
    .map((path) => ({
      path,
      time: statSync(path).mtimeMs,
      bytes: readdirSync(path).reduce((total, name) => total + lstatSync(join(path, name)).size, 0),
    }));
  let total = 0;
  for (const [age, { path, bytes }] of kept.sort((a, b) => b.time - a.time).entries()) {
    total += bytes;
    if (total > MOST_KEPT && age > 0) rmSync(path, { recursive: true, force: true });
  }
}

function keyOf(
  { command, hashes, inputs, outputs, parameters }: ProgramStep,
  context: CommandContext,
): string {
  const { session, queue, memory, request } = context;
  const sources = inputs.map((name) => memory.get(name));
  const sums = checksumsOf(session, queue, sources, request.bare ? Infinity : undefined).map(
    ({ checksum }) => checksum.hash,
  );
  const shapes = [...inputs, ...outputs].map((name) => [
    name,
    memory.get(name).plan.type,
    shapeOf(memory.get(name).plan),
  ]);
  const all = [command, hashes, parameters, request.seed, sums, shapes];
  return createHash('sha256').update(JSON.stringify(all)).digest('hex').slice(0, 32);
}

function callFor(step: ProgramStep, context: CommandContext): Call {
  const { folder: root, timeout } = context.request.programs as NonNullable<RoundRequest['programs']>;
  const folder = join(root, keyOf(step, context));
  const record = join(folder, CALL_FILE);
  if (existsSync(record)) return JSON.parse(readFileSync(record, 'utf8'));
  mkdirSync(root, { recursive: true, mode: 0o700 });
  makeRoom(root);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const ended = call(step, folder, SHARE_OF_TIMEOUT * timeout, context);
  writeFileSync(record, JSON.stringify(ended));
  // A program that failed may have left processes behind. They end with the worker, whose group they are in.
  return 'failure' in ended ? { failure: { ...ended.failure, tainted: true } } : ended;
}

export function prepare(step: ProgramStep): PreparedStep {
  const command: PreparedStep['command'] = (context) => () => {
    context.queue.finish();
    const ended = callFor(step, context);
    if ('failure' in ended) throw new CaseFailure(ended.failure);
    for (const [place, fill] of ended.fills.entries())
      fillBuffer(fill, context.memory.get(step.outputs[place] as string), context);
  };
  return { step, command };
}
