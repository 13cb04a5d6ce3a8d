// A round on a host: its files are written to a temporary folder, and then sent back.

import { createReadStream, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Inspection, Outcome, RoundRequest } from '../../../core/protocol/messages.js';
import { type TemporaryFolder, temporaryFolder } from '../../../core/protocol/temporary.js';
import { findSimulator } from '../../explain/simulator.js';
import { type Notice, type Output, outputsOf, PIECE } from '../messages.js';
import { respell } from './paths.js';

let simulator: Inspection['simulator'] | undefined;

async function sendBack(
  output: Output,
  folder: string,
  tell: (notice: Notice) => Promise<void>,
): Promise<void> {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    let first = true;
    for await (const bytes of createReadStream(join(folder, name), { highWaterMark: PIECE })) {
      await tell({ output, name, first, bytes });
      first = false;
    }
  }
}

/** Calls `run` with the request as it must be on this machine. */
export async function takeRound<T extends Outcome>(
  request: RoundRequest,
  run: (request: RoundRequest) => Promise<T>,
  tell: (notice: Notice) => Promise<void>,
): Promise<T> {
  let scratch: TemporaryFolder | undefined;
  const outputs = Object.entries(outputsOf(request)).flatMap(([output, theirs]) => {
    if (!theirs) return [];
    scratch ??= temporaryFolder('bench-outputs-');
    return { output: output as Output, theirs, ours: join(scratch.path, output) };
  });
  const ours = (wanted: Output): string | undefined => outputs.find(({ output }) => output === wanted)?.ours;
  try {
    if (request.inspect) simulator ??= findSimulator();
    const inspect = simulator &&
      request.inspect && {
        ...request.inspect,
        simulator,
        assembly: ours('assembly'),
        counters: ours('counters'),
      };
    const outcome = await run({ ...request, dump: ours('dump'), inspect });
    for (const each of outputs) await sendBack(each.output, each.ours, tell);
    respell(
      outcome,
      outputs.map((each) => [each.ours, each.theirs]),
    );
    return outcome;
  } finally {
    scratch?.remove();
  }
}
