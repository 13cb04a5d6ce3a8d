// `bench capture --sequence`: one benchmark of a stretch of launches and copies, which checks only what the program reads back.

import { isFloat } from '../../../core/protocol/element.js';
import type { Item } from '../../../pipeline/suite/yaml/print-yaml.js';
import { section, verbatim } from '../../init/declarations.js';
import type { RecordedCommand, RecordedKernel, Recording } from '../../watch/recording.js';
import { declarationsFor } from '../benchmark.js';
import { needsCare } from '../blank.js';
import { areEqual } from '../contents.js';
import { LeftOut } from '../left-out.js';
import type { Made, Workshop } from '../made.js';
import { statusOf } from '../status.js';
import type { CapturedKernel } from '../translator.js';
import type { Ran } from '../trial-runner.js';
import { partsAt, type Root, SharedMemory } from './memory.js';
import { Steps } from './steps.js';
import { isLaunch, stretchOf } from './stretch.js';

/** Each costs a run of the sequence. */
const MOST_TRIED = 24;

/** Poison, or zeros for integers that a kernel may take as indices. */
function blankFill({ parts }: Root): Item {
  return parts.length === 1 && parts.some(needsCare) ? 0 : undefined;
}

async function make(recording: Recording, workshop: Workshop): Promise<Made> {
  const { commands, description, note } = stretchOf(recording, workshop.options);
  const device = workshop.deviceFor(commands[0]);
  const kernels = new Map<string, CapturedKernel>();
  for (const recorded of recording.kernels.filter(({ id }) => commands.some(({ kernel }) => kernel === id))) {
    workshop.options.onProgress?.('Building the kernels', kernels.size, recording.kernels.length);
    kernels.set(recorded.id, await workshop.translator.translate(recorded, device));
  }
  const kernelOf = ({ kernel }: RecordedCommand): CapturedKernel => kernels.get(kernel) as CapturedKernel;
  const [first, ...others] = [...kernels.values()] as [CapturedKernel, ...CapturedKernel[]];
  const ownPrograms = others.some(
    ({ file, recorded }) => file !== first.file || recorded.options !== first.recorded.options,
  );
  const declarations = declarationsFor(ownPrograms ? new Map() : first.options.macros);
  const runner = workshop.runnerOn(device);
  const memory = new SharedMemory(commands, kernelOf, declarations);
  const steps = new Steps(commands, { memory, declarations, folder: runner.folder, kernelOf, ownPrograms });
  const roots = [...memory.roots.values()];
  const startOf = (root: Root): Root['parts'] => partsAt(root, steps.starts.get(root) as string);

  /** `blank` start as poison, and `changed` are put back before each run. */
  const draft = (blank: Root[], changed: Root[], checked = true): Item => {
    const own = roots.map((root): [string, Item] => [
      root.name,
      {
        ...root.keys,
        fill: blank.includes(root) ? blankFill(root) : steps.fillOf(root, startOf(root), root.name),
        access: steps.targets.has(root) ? undefined : root.access,
        reset: (changed.includes(root) && !blank.includes(root)) || undefined,
        scratch: (!root.access && !steps.checked.has(root)) || undefined,
      },
    ]);
    return {
      description,
      ...(!ownPrograms && { source: first.file, options: verbatim(first.options.rest) || undefined }),
      ...declarations.parts,
      timeout: workshop.timeout,
      buffers: section([...own, ...memory.views.values(), ...steps.buffers]),
      run: steps.run,
      validate: checked ? steps.checks : undefined,
    };
  };
  const writable = roots.filter((root) => !root.access || steps.targets.has(root));
  const [usual] = (await runner.run('Repeating the sequence', [draft([], writable, false)], true)) as [Ran];
  const changed = writable.filter((root) =>
    startOf(root).some((part) => {
      const left = usual.left(root.name, part);
      return !left || !areEqual(left, part.before);
    }),
  );
  // What an earlier turn left would let a kernel pass that does nothing.
  const tried = writable
    .filter(({ parts }) => parts.length === 1 || parts.every(({ after }) => isFloat(after.scalar)))
    .slice(0, MOST_TRIED);
  const holds = ({ results: [result] }: Ran): boolean => result?.status === 'ok';
  const alone = await runner.run(
    'Finding what it reads',
    tried.map((root) => draft([root], changed)),
  );
  const unread = tried.filter((_, at) => holds(alone[at] as Ran));
  const drafts = [draft(unread, changed), draft([], changed)];
  const ran = await runner.run('Checking the benchmark', drafts);
  const chosen = holds(ran[0] as Ran) ? 0 : 1;
  return {
    name: 'sequence',
    device,
    benchmark: drafts[chosen],
    kernels: [...kernels.values()],
    order: commands.filter(isLaunch).map(kernelOf),
    ...statusOf(ran[chosen]?.results ?? [], [
      description,
      ...(note ? [note] : []),
      ...roots.flatMap((root) => root.note ?? []),
    ]),
  };
}

/** `leftOut` is told of every kernel, if there is no sequence. */
export async function sequenceBenchmark(
  recording: Recording,
  workshop: Workshop,
  leftOut: (kernel: RecordedKernel, why: string) => void,
): Promise<Made[]> {
  try {
    return [await make(recording, workshop)];
  } catch (error) {
    if (!(error instanceof LeftOut)) throw error;
    for (const kernel of recording.kernels) leftOut(kernel, error.message);
    return [];
  }
}
