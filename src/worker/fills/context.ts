import type { Queue } from '../../opencl/queue.js';
import type { Job } from '../../protocol/job.js';
import type { RoundRequest } from '../../protocol/messages.js';
import type { Allocations } from '../memory/allocations.js';
import type { Session } from '../session.js';

/** What a fill is given of its case. */
export interface FillContext {
  session: Session;
  job: Job;
  request: RoundRequest;
  queue: Queue;
  memory: Allocations;
}
