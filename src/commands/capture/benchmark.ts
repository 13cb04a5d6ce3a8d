// A recorded launch as the makings of a benchmark.

import { Commented, type ItemMap } from '../../pipeline/suite/yaml/print-yaml.js';
import { Declarations, GROUP_NAMES, listed, verbatim } from '../init/declarations.js';
import type { RecordedArgument, RecordedLaunch, RecordedMemory } from '../preload/recording.js';
import { argumentOf, isMemory, type Setting } from './arguments.js';
import { bufferOf, type CapturedBuffer, sharesChangedBytes } from './buffers.js';
import { LeftOut } from './left-out.js';
import type { CapturedKernel } from './translator.js';

export interface CapturedLaunch {
  name: string;
  kernel: CapturedKernel;
  launch: RecordedLaunch;
  /** Whether it has other values than the program gave it. */
  varied: boolean;
  /** How many of the program's launches it stands for. */
  weight: number;
  head: ItemMap;
  where: string[];
  run: ItemMap;
  buffers: CapturedBuffer[];
  declarations: Declarations;
}

/** More macros than this would make each case's label too long to read, so they go under `let`. */
const MOST_MACRO_PARAMETERS = 4;

export function declarationsFor(macros: Map<string, string>): Declarations {
  const valued = [...macros.values()].filter(Boolean).length;
  return new Declarations(
    macros,
    ['launch', 'varied'],
    valued > MOST_MACRO_PARAMETERS ? 'let' : 'parameters',
  );
}

/** The buffers of a launch, and the name that each memory object has among them. */
function buffersOf(
  { args, memories }: RecordedLaunch,
  kernel: CapturedKernel,
  declarations: Declarations,
): { buffers: CapturedBuffer[]; bufferNames: Setting['bufferNames'] } {
  const isSame = (a: RecordedMemory, b?: RecordedMemory): boolean =>
    a.whole === b?.whole && a.offset === b.offset && a.size === b.size && !a.shape === !b.shape;
  const made: [RecordedMemory, CapturedBuffer][] = [];
  const passed = ({ name, view }: CapturedBuffer): string => view?.name ?? name;
  const bufferNames = memories.map((memory) => {
    const twin = made.find(([other]) => isSame(memory, other));
    if (twin) return passed(twin[1]);
    const given = kernel.parameters.filter(
      (each, at) => isMemory(each) && isSame(memory, memories[args[at]?.memory ?? -1]),
    );
    if (!given[0]) return undefined;
    const name = declarations.claim(given[0].name);
    const clash = made.find(([other]) => sharesChangedBytes(memory, other));
    if (clash)
      throw new LeftOut(
        `it writes where \`${clash[1].name}\` and \`${name}\` overlap, and a suite's buffers cannot`,
      );
    const buffer = bufferOf(
      memory,
      name,
      given.map((parameter) => ({ parameter, numbers: kernel.numbers })),
      declarations,
    );
    made.push([
      memory,
      { ...buffer, appended: given.some((each) => kernel.numbers.isAppendedTo(each.name)) },
    ]);
    return passed(buffer);
  });
  return { buffers: made.map(([, buffer]) => buffer), bufferNames };
}

/** `all` are the kernel's launches that are kept. */
function launchOf(
  kernel: CapturedKernel,
  launch: RecordedLaunch,
  all: RecordedLaunch[],
  timeout?: string,
): CapturedLaunch {
  const { recorded, file, options, parameters, requiredGroup } = kernel;
  if (parameters.length !== launch.args.length)
    throw new LeftOut('it has other parameters on this device; try another --device');
  const { global, local, offset } = launch;
  const declarations = declarationsFor(options.macros);
  const differ = all.some((other) => `${other.local}` !== `${local}`);
  const unset = new Commented(0, { beside: differ ? 'as in the program' : 'the driver chooses' });
  // A required size may follow from a macro, so it is left to the kernel.
  const names = (requiredGroup ? [] : (GROUP_NAMES[global.length - 1] as string[])).map((each, at) =>
    declarations.declare('parameters', each, (!differ && local?.[at]) || unset),
  );
  const group = names.map((name, at) => (differ ? `if(${name} > 0, ${name}, ${local?.[at] ?? 0})` : name));
  const { buffers, bufferNames } = buffersOf(launch, kernel, declarations);
  const setting = { launch, bufferNames, groupItems: names.join(' * '), declarations, names: true };
  const alike = all.filter(({ shape }) => shape === launch.shape);
  const ofShape = recorded.launches.filter(({ amount }) => amount === launch.shape).length;
  return {
    name: recorded.label,
    kernel,
    launch,
    varied: false,
    weight: Math.max(1, alike[0] === launch ? ofShape - alike.length + 1 : 1),
    buffers,
    declarations,
    head: { source: file, options: verbatim(options.rest) || undefined, timeout },
    // A sweep may leave the size to the driver on all sides, or on none.
    where: names.length > 1 ? [`${names.join(' * ')} > 0 || ${names.join(' + ')} == 0`] : [],
    run: {
      kernel: verbatim(recorded.name),
      args: parameters.map((each, at) => argumentOf(launch.args[at] as RecordedArgument, each, setting)),
      global: listed(global),
      local: group.length > 0 ? listed(group) : undefined,
      offset: all.some((each) => each.offset?.some(Boolean))
        ? listed(offset ?? global.map(() => 0))
        : undefined,
    },
  };
}

/** Those that a suite can hold. Throws a `LeftOut` where it can hold none. */
export function launchesOf(
  kernel: CapturedKernel,
  all: RecordedLaunch[],
  timeout?: string,
): CapturedLaunch[] {
  const refusals: LeftOut[] = [];
  const made = all.flatMap((launch) => {
    try {
      return launchOf(kernel, launch, all, timeout);
    } catch (error) {
      if (!(error instanceof LeftOut)) throw error;
      refusals.push(error);
      return [];
    }
  });
  if (made.length === 0) throw refusals[0];
  return made;
}

/** With a number of work-groups in place of its global size. */
export function inGroups(captured: CapturedLaunch): CapturedLaunch {
  const { global, local } = captured.launch;
  const { kernel, args, offset, ...sizes } = captured.run;
  const groups = local && listed(global.map((size, at) => Math.ceil(size / (local[at] as number))));
  return groups ? { ...captured, run: { kernel, args, groups, local: sizes.local, offset } } : captured;
}

/** Nothing where its work-groups cannot be half as wide. */
export function withHalfGroup(captured: CapturedLaunch): CapturedLaunch | undefined {
  const [width = 1, ...rest] = captured.launch.local ?? [];
  if (width % 2 !== 0 || !captured.run.local) return undefined;
  return { ...captured, run: { ...captured.run, local: listed([width / 2, ...rest]) } };
}
