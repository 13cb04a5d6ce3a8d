// A launch's hardware counters. Nsight Compute sees no OpenCL kernel, so it is given the same PTX and data through CUDA.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { serialize } from 'node:v8';
import { messageOf } from '../../../core/protocol/errors.js';
import { unevenGroups } from '../../../core/protocol/steps/launch.js';
import { temporaryFolder } from '../../../core/protocol/temporary.js';
import type { Counters, KernelProfile } from '../../../core/stored/profile.js';
import { type Storage, transfer } from '../../memory/storage.js';
import type { OpenCase } from '../../open-case.js';
import { ptxOf } from '../../programs/compiler-notes.js';
import { groupsOf, type HeldLaunch, inThree } from '../held-launch.js';
import { holdsSame, load, type Mover, save } from './files.js';
import { measure } from './nsight.js';
import { portablePtx } from './portable-ptx.js';
import type { Replay } from './replay.js';

const REPLAY = fileURLToPath(new URL('./replay.js', import.meta.url));

export interface Counted extends Pick<KernelProfile, 'counters' | 'noCounters'> {
  /** Set where the replay left other bytes than the launch did. The buffers then have the replay's. */
  differs?: boolean;
}

function ptxWithLines({ session }: OpenCase, { program }: HeldLaunch): string {
  const options = `${program.options} -nv-line-info`.trim();
  const built = session.programs.build({ ...program, options, key: `${program.key} lines`, internal: true });
  const ptx = ptxOf(built.program.binary());
  if (!ptx) throw new Error('its program is no PTX');
  return ptx;
}

function refusalOf({ session }: OpenCase, launch: HeldLaunch): string | undefined {
  if (!session.sensors.address?.pci) return "they need NVIDIA's driver";
  if (launch.args.some((each) => each.kind === 'sampler' || (each.kind === 'buffer' && each.image)))
    return 'a kernel with images cannot be replayed';
  return unevenGroups(launch) && 'a launch with uneven work-groups cannot be replayed';
}

/** The driver gives a file's whole path. The simulator and the messages have it as the program names it. */
function shownAs(file: string, { program }: HeldLaunch): string {
  const inside = relative('.', file);
  return inside.startsWith('..') || program.source.includes(JSON.stringify(file)) ? file : inside;
}

async function replayIn(
  folder: string,
  open: OpenCase,
  launch: HeldLaunch,
  buffers: Replay['buffers'],
  report: string,
): Promise<Counters> {
  const ptx = portablePtx(ptxWithLines(open, launch), launch);
  const card = open.session.sensors.address?.pci as string;
  const { kernel, local, args } = launch;
  const replay: Replay = {
    card,
    ptx,
    kernel,
    groups: groupsOf(launch),
    local: inThree(local, 1),
    buffers,
    args,
  };
  writeFileSync(join(folder, 'replay'), serialize(replay));
  mkdirSync(join(report, '..'), { recursive: true });
  const counters = await measure([process.execPath, REPLAY, folder], report, open.job.cache === 'cold');
  return {
    ...counters,
    lines: counters.lines.map((line) => ({ ...line, file: shownAs(line.file, launch) })),
  };
}

/** Calls `perform` once, to run the launch itself. */
export async function countLaunch(
  open: OpenCase,
  launch: HeldLaunch,
  report: string,
  perform: () => void,
): Promise<Counted> {
  const noCounters = refusalOf(open, launch);
  if (noCounters) {
    perform();
    return { noCounters };
  }
  const folder = temporaryFolder('bench-replay-');
  const mover =
    (storage: Storage, direction: 'read' | 'write'): Mover =>
    (start, piece) =>
      transfer(open.queue, storage, direction, start, piece);
  const held = launch.buffers.map((storage, at) => ({
    storage,
    file: join(folder.path, String(at)),
    written: launch.args.some((each) => each.kind === 'buffer' && each.buffer === at && each.writes),
  }));
  const attempt = async (): Promise<Counters> => {
    for (const { storage, file } of held) save(file, storage.bytes, mover(storage, 'read'));
    const buffers = held.map(({ storage: { bytes }, written }) => ({ bytes, written }));
    return replayIn(folder.path, open, launch, buffers, report);
  };
  try {
    const counters = await attempt().catch(messageOf);
    perform();
    if (typeof counters === 'string') return { noCounters: counters };
    const differing = held.filter(
      ({ storage, file, written }) => written && !holdsSame(file, storage.bytes, mover(storage, 'read')),
    );
    for (const { storage, file } of differing) load(file, storage.bytes, mover(storage, 'write'));
    return { counters, differs: differing.length > 0 };
  } finally {
    folder.remove();
  }
}
