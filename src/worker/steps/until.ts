// After each iteration the host fetches the buffers of the condition and waits for them, as a real program does.

import { compileCondition } from '../../core/expression/evaluate.js';
import { formatDiagnostic } from '../../core/protocol/diagnostic.js';
import type { Formula } from '../../core/protocol/fills.js';
import { type BufferPlan, onHost } from '../../core/protocol/job.js';
import type { Iteration, Until } from '../../core/protocol/steps/until.js';
import { quoteCheck } from '../../core/protocol/wording.js';
import { CaseFailure } from '../case-failure.js';
import { BufferScope } from '../memory/buffer-scope.js';
import { copyCommand } from '../memory/copy.js';
import { fieldContents } from '../memory/derived.js';
import { storedContents } from '../memory/paging.js';
import { allocate, type Storage } from '../memory/storage.js';
import type { Command } from '../opencl/queue.js';
import {
  type BuildContext,
  type CommandContext,
  enqueueInner,
  type InnerCommand,
  innerCommands,
  isTimedApart,
  lastingCommand,
  type PreparedStep,
} from './context.js';
import { once } from './once.js';

function outOfIterations({ iterations }: Until, { expression: { at, text } }: Formula): CaseFailure {
  const message = formatDiagnostic({
    at,
    message: `${quoteCheck(text)} is still false after the last of ${iterations.length} iterations`,
    hint: 'raise the count of `for`, or see that each iteration clears what the condition reads',
  });
  return new CaseFailure({ status: 'invalid', message, effect: 'makes a later run use up its iterations' });
}

export function prepare(written: Until, build: BuildContext): PreparedStep {
  const { session, job } = build;
  const planOf = (name: string): BufferPlan => job.buffers.find((plan) => plan.name === name) as BufferPlan;
  const stepsOf = once(({ steps }: Iteration) => steps.map(build.prepare));
  const resolved = once((iteration: Iteration) => ({
    ...iteration,
    steps: stepsOf(iteration).map(({ step }) => step),
  }));
  const step = { ...written, iterations: written.iterations.map(resolved) };

  const hostCopyOf = once((name: string): Storage => {
    const copy = allocate(session.context, session.queues.host, { ...planOf(name), memory: 'host' });
    build.onRelease(copy.release);
    return copy;
  });
  const buffers = new BufferScope(job, session.facts, ({ name, field }) =>
    fieldContents(
      storedContents(session.queues.host, hostCopyOf(name), planOf(name).type),
      planOf(name),
      field,
    ),
  );
  const testOf = once(
    ({ expression, indices }: Formula) =>
      compileCondition(expression, buffers.scope.child().defineValues(indices)),
    ({ indices }) => indices.join(),
  );

  const command = (context: CommandContext): Command => {
    const fetchOf = once((name: string): InnerCommand => {
      const fetch = ({ queue, memory }: CommandContext): Command =>
        copyCommand(queue, memory.get(name).storage, hostCopyOf(name));
      return { command: lastingCommand({ step, command: fetch }, context) };
    });
    const ready = once((iteration: Iteration) => {
      const { reads } = iteration.condition;
      const [fromHost, fromDevice] = [true, false].map((side) =>
        reads.filter((name) => onHost(planOf(name).memory) === side).map(fetchOf),
      ) as [InnerCommand[], InnerCommand[]];
      const list = [...innerCommands(stepsOf(iteration), context), ...fromDevice];
      return { list, fromHost, holds: testOf(iteration.condition) };
    });
    const iterations = written.iterations.map(ready);
    const loop: Command = (event) => {
      for (const [done, { list, fromHost, holds }] of iterations.entries()) {
        for (let place = 0; place < list.length; place++) enqueueInner(list, place, event);
        context.queue.finish();
        for (const { command: copy } of fromHost) copy();
        buffers.forget();
        if (holds()) return context.iterations.add(step.label, done + 1);
      }
      throw outOfIterations(step, (step.iterations.at(-1) as Iteration).condition);
    };
    loop.wantsEvent = iterations.some(({ list }) => list.some(isTimedApart));
    return loop;
  };
  return { step, command };
}
