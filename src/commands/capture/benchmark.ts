// A recorded launch as a benchmark. The kernel's signature says what each argument's bytes mean.

import { type ElementType, parseType, SCALARS, sizeOf, TYPE_NAMES } from '../../core/protocol/element.js';
import type { KernelDescription, ParameterDescription } from '../../core/protocol/messages.js';
import { countOf } from '../../core/protocol/struct.js';
import { Commented, type Item, type ItemMap } from '../../pipeline/suite/yaml/print-yaml.js';
import type { BuildOptions } from '../init/build-options.js';
import { Declarations, GROUP_NAMES, listed, verbatim } from '../init/declarations.js';
import type { KernelText } from '../init/kernel-text.js';
import { bufferOf, type CapturedBuffer, sharesChangedBytes } from './buffers.js';
import { spellComponent } from './contents.js';
import { LeftOut, type RecordedArgument, type RecordedLaunch, type RecordedMemory } from './record.js';

export interface CapturedBenchmark {
  name: string;
  launch: RecordedLaunch;
  /** The parts that stand ahead of `buffers`. */
  head: ItemMap;
  run: ItemMap;
  buffers: CapturedBuffer[];
  declarations: Declarations;
  /** Whether its kernel may use atomics, which read what they write. */
  atomic: boolean;
}

export interface CapturedProgram {
  /** The source's name in the suite's folder. */
  file: string;
  options: BuildOptions;
  text: KernelText;
}

/** By `cl_addressing_mode`, from its first value on. */
const FIRST_ADDRESSING = 0x1130;
const ADDRESSING = ['none', 'clamp-to-edge', 'clamp', 'repeat', 'mirrored-repeat'];
const FILTER_LINEAR = 0x1141;

/** What the arguments of one launch need of each other. */
interface Setting {
  launch: RecordedLaunch;
  /** The name of the buffer for each memory object. */
  bufferNames: (string | undefined)[];
  /** The expression for a work-group's items, where that can be swept. */
  groupItems?: string;
  declarations: Declarations;
}

function isMemory({ space, type }: ParameterDescription): boolean {
  return space === 'global' || space === 'constant' || type.startsWith('image');
}

/** The components of `count` values, with a map for each struct. */
function itemsIn(bytes: Buffer, type: ElementType, count = 1): Item[] {
  const { scalar, width, struct } = type;
  const size = SCALARS[scalar].bytes;
  return Array.from({ length: count }, (_, place) => bytes.subarray(place * sizeOf(type))).flatMap(
    (own): Item[] => {
      if (!struct)
        return Array.from({ length: width }, (_, at) =>
          spellComponent(own.subarray(at * size, (at + 1) * size), scalar),
        );
      const members = struct.members.map((each) => [
        each.name,
        listed(itemsIn(own.subarray(each.offset), each.type, countOf(each))),
      ]);
      return [Object.fromEntries(members)];
    },
  );
}

function valueArgument(
  { hex, size }: RecordedArgument,
  parameter: ParameterDescription,
  { declarations }: Setting,
): Item {
  const bytes = Buffer.from(hex, 'hex');
  const { element, struct } = parameter.layout ?? {};
  if (!parameter.layout)
    throw new LeftOut(`a suite cannot pass \`${parameter.name}\`, which is of type ${parameter.type}`);
  if (parameter.layout.bytes !== size)
    throw new LeftOut(
      `the program gives ${size} bytes for \`${parameter.name}\`, which has ${parameter.layout.bytes}`,
    );
  if (element?.width === 1)
    return declarations.declare('let', parameter.name, spellComponent(bytes, element.scalar));
  const standIn = TYPE_NAMES.map((name) => parseType(name) as ElementType).find(
    (type) => type.scalar.startsWith('u') && type.width !== 3 && sizeOf(type) === size,
  );
  const type = element ?? struct ?? standIn;
  if (!type)
    throw new LeftOut(`a suite cannot pass \`${parameter.name}\`, whose ${size} bytes are no plain struct`);
  return { type: declarations.typeName(type), value: listed(itemsIn(bytes, type)) };
}

/** Local memory is often so much for each work-item. It grows with a larger group, and never shrinks. */
function localArgument(bytes: number, { launch, groupItems }: Setting): Item {
  const each = bytes / (launch.local?.reduce((a, b) => a * b) ?? 1);
  const grows = groupItems && launch.local && each >= 1;
  return { local: grows ? `max(${bytes}, ${Math.floor(each)} * ${groupItems})` : bytes };
}

function argumentOf(recorded: RecordedArgument, parameter: ParameterDescription, setting: Setting): Item {
  const { kind, memory, sampler, hex } = recorded;
  const { name, space, type } = parameter;
  if (kind === 'svm') throw new LeftOut(`\`${name}\` is shared virtual memory, which a suite cannot pass`);
  if (kind === 'unset') throw new LeftOut(`\`${name}\` was set through an extension`);
  if (space === 'local') return localArgument(recorded.size, setting);
  if (type === 'sampler_t' && sampler) {
    const [normalized, addressing, filter] = sampler;
    return {
      sampler: {
        normalized: normalized !== 0,
        addressing: ADDRESSING[addressing - FIRST_ADDRESSING],
        filter: filter === FILTER_LINEAR ? 'linear' : 'nearest',
      },
    };
  }
  if (!isMemory(parameter)) return valueArgument(recorded, parameter, setting);
  if (memory !== undefined) return setting.bufferNames[memory] as string;
  if (/^0*$/.test(hex)) return null;
  throw new LeftOut(`\`${name}\` is a pipe, or memory that another API or an extension made`);
}

/** The buffers of a launch, and the name that each memory object has among them. */
function buffersOf(
  { args, memories }: RecordedLaunch,
  parameters: ParameterDescription[],
  text: KernelText,
  declarations: Declarations,
): { buffers: CapturedBuffer[]; bufferNames: Setting['bufferNames'] } {
  const isSame = (a: RecordedMemory, b?: RecordedMemory): boolean =>
    a.whole === b?.whole && a.offset === b.offset && a.size === b.size && !a.shape === !b.shape;
  const made: [RecordedMemory, CapturedBuffer][] = [];
  const bufferNames = memories.map((memory) => {
    const twin = made.find(([other]) => isSame(memory, other));
    if (twin) return twin[1].name;
    const given = parameters.filter(
      (each, at) => isMemory(each) && isSame(memory, memories[args[at]?.memory ?? -1]),
    );
    if (!given[0]) return undefined;
    const name = declarations.claim(given[0].name);
    const clash = made.find(([other]) => sharesChangedBytes(memory, other));
    if (clash)
      throw new LeftOut(
        `it writes where \`${clash[1].name}\` and \`${name}\` overlap, and a suite's buffers cannot`,
      );
    const isOnlyAssigned = given.every((each) => text.onlyWrites(each.name));
    made.push([memory, bufferOf(memory, name, given, isOnlyAssigned, declarations)]);
    return name;
  });
  return { buffers: made.map(([, buffer]) => buffer), bufferNames };
}

export function benchmarkOf(
  name: string,
  launch: RecordedLaunch,
  { name: kernel, parameters, requiredGroup }: KernelDescription,
  { file, options, text }: CapturedProgram,
): CapturedBenchmark {
  if (parameters?.length !== launch.args.length)
    throw new LeftOut('the driver does not describe its parameters; try another --device');
  const { global, local, offset } = launch;
  const declarations = new Declarations(options.macros);
  // A required size may follow from a macro, so it is left to the kernel.
  const group = (requiredGroup ? [] : (GROUP_NAMES[global.length - 1] as string[])).map((each, at) =>
    declarations.declare(
      'parameters',
      each,
      local?.[at] ?? new Commented(0, { beside: 'the driver chooses' }),
    ),
  );
  const { buffers, bufferNames } = buffersOf(launch, parameters, text, declarations);
  const setting = { launch, bufferNames, groupItems: group.join(' * '), declarations };
  const args = parameters.map((each, at) => argumentOf(launch.args[at] as RecordedArgument, each, setting));
  const { parameters: swept, defines, ...others } = declarations.parts;
  return {
    name,
    launch,
    buffers,
    declarations,
    atomic: text.hasAtomics,
    head: {
      description: `Launch ${launch.number} of the kernel, on ${launch.device}.`,
      source: file,
      parameters: swept,
      defines,
      options: verbatim(options.rest) || undefined,
      ...others,
    },
    run: {
      kernel: verbatim(kernel),
      args,
      global: listed(global),
      local: group.length > 0 ? listed(group) : undefined,
      offset: offset?.some(Boolean) ? listed(offset) : undefined,
    },
  };
}
