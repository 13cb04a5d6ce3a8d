// What is recorded of a case once a round's samples are taken, and so outside the timed region.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/protocol/errors.js';
import { mainLaunches } from '../../core/protocol/job.js';
import { median } from '../../core/stats/summary.js';
import type { Round } from '../../core/stored/journal.js';
import { CaseFailure } from '../case-failure.js';
import type { OpenCase } from '../open-case.js';
import { ptxOf } from '../programs/compiler-notes.js';
import { measureEnergy, measurePower } from './energy.js';
import { mainLoop } from './instruction-mix.js';
import { traceRun } from './timeline.js';

function save(folder: string, name: string, contents: string | Uint8Array): void {
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, name), contents);
  } catch (error) {
    throw new CaseFailure({ status: 'error', message: `cannot save the assembly: ${messageOf(error)}` });
  }
}

/** Counts each kernel's instructions where its program is PTX, and saves the program into `folder`. */
function readAssembly({ session, job, facts }: OpenCase, folder: string | undefined): void {
  if (!folder && session.facts.computeCapability === undefined) return;
  const launches = mainLaunches(job);
  for (const [at, { kernel, program }] of launches.entries()) {
    const binary = session.programs.build(program).program.binary();
    const [ptx, recorded] = [ptxOf(binary), facts.kernels?.[at]];
    if (ptx && recorded) recorded.loop = mainLoop(ptx, kernel);
    const namesakes = launches.slice(0, at).filter((other) => other.kernel === kernel).length;
    if (folder)
      save(folder, `${kernel}${namesakes ? `-${namesakes + 1}` : ''}.${ptx ? 'ptx' : 'bin'}`, ptx ?? binary);
  }
}

/** It may run the case again, so call it before the review of what later runs leave. */
export async function inspect(open: OpenCase, round: Round, resets: string[]): Promise<void> {
  const { session, job, request, facts } = open;
  round.sensors = session.sensors.read();
  if (!request.validate || round.stopped === 'early') return;
  if (!job.energy && !request.inspect) return;
  const runTime = median(round.samples.host);
  if (job.energy) facts.energy = await measureEnergy(open, resets, runTime);
  const watts = facts.energy?.watts ?? (await measurePower(open, resets, runTime));
  if (watts) round.sensors = { ...round.sensors, watts, sustained: true };
  if (request.inspect) {
    facts.timeline = traceRun(open, resets, request.inspect.events);
    readAssembly(open, request.inspect.assembly);
  }
  open.requireGuardsIntact();
}
