// The child process in which drivers and kernels run, and may crash.

import { Worker } from 'node:worker_threads';
import { messageOf } from '../core/protocol/errors.js';
import { programsOf } from '../core/protocol/job.js';
import type { ListedDevice, Reply, Request } from '../core/protocol/messages.js';
import { takeSpent } from './activity.js';
import { loadOpenCL } from './opencl/api.js';
import { flushNativeOutput } from './opencl/host-memory.js';
import { listPlatforms } from './opencl/platform.js';
import { probe } from './probe.js';
import { describeKernels } from './programs/describe.js';
import { runJob } from './run-job.js';
import { Session } from './session.js';
import { startingThreads } from './threads/crew.js';
import { calibrate } from './timing/calibrate.js';
import { inWorkingFolder } from './working-folder.js';

/** Resolves once the parent is certain to get the reply, even if the driver crashes next. */
function send(reply: Reply): Promise<void> {
  return new Promise((resolve) => process.send?.(reply, undefined, undefined, () => resolve()));
}

let session: Session;

/** The loader starts the drivers when it is first asked for them, which need not wait for a request. */
function startDrivers(): void {
  try {
    loadOpenCL();
    listPlatforms();
  } catch {
    // The first request meets the same error, and reports it.
  }
}

function open(device: ListedDevice): Session {
  session = new Session(device);
  return session;
}

async function answer({ type, ask }: Request): Promise<unknown> {
  switch (type) {
    case 'probe':
      return probe();
    case 'open':
      if (ask.measures)
        startingThreads(() => {
          void open(ask).sensors.open();
          return session.ownProgram();
        });
      else open(ask);
      return null;
    case 'calibrate':
      return calibrate(session);
    case 'build':
      return inWorkingFolder(ask, () => session.programs.build(ask).buildTime);
    case 'handOver':
      return inWorkingFolder(ask.plan, () => session.programs.handOver(ask.plan, ask.binary));
    case 'adopt':
      for (const [plan, built] of ask) await inWorkingFolder(plan, () => session.programs.adopt(plan, built));
      return null;
    case 'describe':
      return describeKernels(session, ask.program, ask.structs, ask.chosen);
    case 'run': {
      takeSpent();
      const [program] = programsOf(ask.job);
      const outcome = await inWorkingFolder(program, () => runJob(session, ask.job, ask.request, send));
      return { ...outcome, spent: takeSpent() };
    }
  }
}

new Worker(new URL('./watchdog.js', import.meta.url), { workerData: Number(process.argv[2]) }).unref();

// A scheduler signals every process of a job. The parent then ends this one, without calling it a crash.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.on('message', async (request: Request) => {
  const reply = await answer(request).then(
    (value) => ({ answer: value }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  session?.programs.trim();
  flushNativeOutput();
  await send(reply);
});
startDrivers();
