// `bench capture --sequence`: one benchmark of a stretch of launches and copies, which checks only what the program goes on with.

import { isFloat } from '../../../core/protocol/element.js';
import type { Item } from '../../../pipeline/suite/yaml/print-yaml.js';
import { section, verbatim } from '../../init/declarations.js';
import type { RecordedCommand, RecordedKernel, RecordedLaunch, Recording } from '../../preload/recording.js';
import { declarationsFor } from '../benchmark.js';
import { areEqual } from '../contents.js';
import { LeftOut } from '../left-out.js';
import type { Made, Workshop } from '../made.js';
import { statusOf } from '../status.js';
import type { CapturedKernel } from '../translator.js';
import { needsCare } from '../trials/blank.js';
import type { Ran } from '../trials/trial-runner.js';
import { partsAt, type Root, SharedMemory } from './memory.js';
import { Steps } from './steps.js';
import { isLaunch, stretchOf } from './stretch.js';

/** Each costs a run of the sequence. */
const MOST_TRIED = 24;

/** Poison, or zeros for integers that a kernel may take as indices. */
function blankFill({ parts }: Root): Item {
  return parts.length === 1 && parts.some(needsCare) ? 0 : undefined;
}

/** The buffers that a neighbouring turn passes where this one passes an input, as a solver's state or the other of a pair. */
function carriedOver(
  launches: RecordedLaunch[],
  neighbour: RecordedLaunch[],
  memory: SharedMemory,
  isInput: (root: Root) => boolean,
): Root[] {
  const all = neighbour.flatMap(({ args, memories }, at) =>
    args.flatMap(({ memory: theirs = -1 }, place) => {
      const launch = launches[at] as RecordedLaunch;
      const own = launch.args[place]?.memory;
      return (
        (own !== undefined &&
          isInput(memory.rootOf(launch, own)) &&
          memory.roots.get(memories[theirs]?.whole ?? -1)) ||
        []
      );
    }),
  );
  return [...new Set(all)];
}

async function make(recording: Recording, workshop: Workshop): Promise<Made> {
  const { commands, neighbour, description, note } = stretchOf(recording, workshop.options);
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
      validate: checked ? [...steps.checks] : undefined,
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
  const unchecked = [draft(unread, changed), draft([], changed)];
  const isInput = (root: Root): boolean => !unread.includes(root) && !steps.given.has(root);
  const carried = carriedOver(commands.filter(isLaunch), neighbour, memory, isInput).filter(
    (root) => changed.includes(root) && !steps.checked.has(root),
  );
  for (const root of carried) {
    steps.checked.add(root);
    for (const part of root.parts) {
      const left = usual.left(root.name, part);
      if (left) steps.expect(root.name, part, left);
    }
  }
  const drafts = [...(carried.length > 0 ? [draft(unread, changed), draft([], changed)] : []), ...unchecked];
  const ran = await runner.run('Checking the benchmark', drafts);
  const chosen = ran.some(holds) ? ran.findIndex(holds) : drafts.length - 1;
  const names = carried.map(({ name }) => `\`${name}\``).join(', ');
  const doubt =
    chosen > 1
      ? `the next turn reads ${names}, which has no check since it differs from run to run`
      : undefined;
  return {
    name: 'sequence',
    doubt,
    device,
    benchmark: drafts[chosen],
    kernels: [...kernels.values()],
    order: commands.filter(isLaunch).map(kernelOf),
    ...statusOf(ran[chosen]?.results ?? [], [
      description,
      ...[note, doubt].flatMap((each) => each ?? []),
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
