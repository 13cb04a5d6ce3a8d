// A recorded launch's arguments. The kernel's signature says what the bytes of each one mean.

import { type ElementType, parseType, SCALARS, sizeOf, TYPE_NAMES } from '../../core/protocol/element.js';
import type { ParameterDescription } from '../../core/protocol/messages.js';
import { countOf } from '../../core/protocol/struct.js';
import type { Item } from '../../pipeline/suite/yaml/print-yaml.js';
import { type Declarations, listed } from '../init/declarations.js';
import type { RecordedArgument, RecordedLaunch } from '../preload/recording.js';
import { spellComponent } from './contents.js';
import { LeftOut } from './left-out.js';

/** By `cl_addressing_mode`, from its first value on. */
const FIRST_ADDRESSING = 0x1130;
const ADDRESSING = ['none', 'clamp-to-edge', 'clamp', 'repeat', 'mirrored-repeat'];
const FILTER_LINEAR = 0x1141;

/** What the arguments of one launch need of each other. */
export interface Setting {
  launch: RecordedLaunch;
  /** The name under which a kernel gets each memory object. */
  bufferNames: (string | undefined)[];
  /** The expression for a work-group's items, where that can be swept. */
  groupItems?: string;
  declarations: Declarations;
  /** Whether numbers get names under `let`. */
  names: boolean;
}

export function isMemory({ space, type }: ParameterDescription): boolean {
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
  { declarations, names }: Setting,
): Item {
  const bytes = Buffer.from(hex, 'hex');
  const { element, struct } = parameter.layout ?? {};
  if (!parameter.layout)
    throw new LeftOut(`a suite cannot pass \`${parameter.name}\`, which is of type ${parameter.type}`);
  if (parameter.layout.bytes !== size)
    throw new LeftOut(
      `the program gives ${size} bytes for \`${parameter.name}\`, which has ${parameter.layout.bytes}`,
    );
  const number = element?.width === 1 && spellComponent(bytes, element.scalar);
  if (number) return names ? declarations.declare('let', parameter.name, number) : number;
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

export function argumentOf(
  recorded: RecordedArgument,
  parameter: ParameterDescription,
  setting: Setting,
): Item {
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
