import type { Page } from '../../core/expression/scope.js';
import type { Job } from '../../core/protocol/job.js';
import type { RoundRequest } from '../../core/protocol/messages.js';
import type { Allocations } from '../memory/allocations.js';
import type { Mirror } from '../memory/mirror.js';
import type { Storage } from '../memory/storage.js';
import type { Queue } from '../opencl/queue.js';
import type { Session } from '../session.js';

/** What it takes to compute or read a case's contents on the host. Any thread can have this much. */
export interface HostContext {
  session: Pick<Session, 'facts'>;
  job: Pick<Job, 'constants' | 'structs' | 'buffers'>;
  request: Pick<RoundRequest, 'seed'>;
  queue: Queue;
  memory: Pick<Allocations, 'get'>;
  /** The copies of starting contents, where checks may read those. */
  start?: { snapshotOf(name: string): Storage | undefined };
  /** Set while no buffer changes. It keeps small buffers, and what is costly to compute, such as a sort, for all threads. */
  derived?: Map<string, Page>;
  /** Set where several threads may read the same buffers. */
  mirrorOf?(name: string, old: boolean): Mirror;
}

/** What a fill is given of its case, on the worker's own thread. */
export interface FillContext extends HostContext {
  session: Session;
  job: Job;
  request: RoundRequest;
  memory: Allocations;
}
