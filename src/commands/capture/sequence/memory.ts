// The buffers of a sequence. All its commands share them, and a sub-buffer or an image over one is a view.

import { product } from 'simple-statistics';
import type { ItemMap } from '../../../pipeline/suite/yaml/print-yaml.js';
import type { Declarations } from '../../init/declarations.js';
import type { RecordedArea, RecordedCommand, RecordedMemory } from '../../preload/recording.js';
import { bufferOf, type CapturedBuffer, imageShape, type Part, type Use } from '../buffers.js';
import { LeftOut } from '../left-out.js';
import type { CapturedKernel } from '../translator.js';
import { isLaunch } from './stretch.js';

/** A buffer or an image that is no part of another. */
export interface Root extends CapturedBuffer {
  memory: RecordedMemory;
  /** The bytes of an element. */
  unit: number;
}

/** An area of a root, in its elements. */
export interface Place {
  root: Root;
  origin: number[];
  size: number[];
  whole: boolean;
  /** The paths of all the root's contents, where the command has them. */
  before: string;
  after: string;
}

interface Seen {
  memory: RecordedMemory;
  uses: Use[];
  /** The bytes at which its parts begin and end. */
  edges: number[];
  /** The contents that the program last read of it. */
  read?: string;
}

function wholeOf({ memories }: RecordedCommand, place: number): RecordedMemory {
  const whole = memories.find(({ serial }) => serial === memories[place]?.whole);
  if (!whole) throw new LeftOut('a command uses memory that another API or an extension made');
  return whole;
}

export class SharedMemory {
  readonly roots = new Map<number, Root>();
  readonly views = new Map<number, [name: string, keys: ItemMap]>();
  readonly #declarations: Declarations;

  constructor(
    commands: RecordedCommand[],
    kernelOf: (command: RecordedCommand) => CapturedKernel,
    declarations: Declarations,
  ) {
    this.#declarations = declarations;
    const seen = new Map<number, Seen>();
    const note = (command: RecordedCommand, place: number, edges: number[]): Seen => {
      const memory = wholeOf(command, place);
      const own = seen.get(memory.serial) ?? { memory, uses: [], edges: [] };
      const { offset, size } = command.memories[place] as RecordedMemory;
      own.edges.push(offset, offset + size, ...edges.map((edge) => offset + edge));
      seen.set(memory.serial, own);
      return own;
    };
    for (const command of commands) {
      for (const area of [command.from, command.to].flatMap((each) => each ?? [])) {
        const [start = 0] = area.origin;
        const own = note(command, area.memory, area.size[1] ? [] : [start, start + (area.size[0] ?? 0)]);
        if (command.action === 'download') own.read = wholeOf(command, area.memory).before;
      }
      for (const [at, { memory }] of isLaunch(command) ? command.args.entries() : []) {
        const { parameters, numbers } = kernelOf(command);
        if (memory !== undefined)
          note(command, memory, []).uses.push({ parameter: parameters[at] as Use['parameter'], numbers });
      }
    }
    for (const [serial, each] of seen) this.roots.set(serial, this.#rootOf(each));
  }

  /** It has the type that its kernels give it, unless some part of it is no whole number of those. */
  #rootOf({ memory, uses, edges, read }: Seen): Root {
    const name = this.#declarations.claim(uses[0]?.parameter.name ?? 'buffer');
    const typed = { ...memory, after: read ?? memory.before };
    const asBytes = uses.map(({ parameter, numbers }) => ({
      parameter: { ...parameter, layout: undefined },
      numbers,
    }));
    for (const each of [uses, asBytes, []]) {
      const buffer = bufferOf(typed, name, each, this.#declarations);
      const unit = memory.size / product(buffer.sides);
      const cut = edges.some((edge) => edge % (buffer.parts[0]?.fields.length ? memory.size : unit) !== 0);
      const isInput = uses.every(({ parameter }) => parameter.readOnly || parameter.space === 'constant');
      if (!cut) return { ...buffer, access: isInput ? 'read' : undefined, memory, unit };
    }
    throw new LeftOut(`\`${name}\` is used in parts that a suite cannot name`);
  }

  rootOf(command: RecordedCommand, place: number): Root {
    return this.roots.get(wholeOf(command, place).serial) as Root;
  }

  /** The name under which a kernel gets a memory object. */
  nameOf(command: RecordedCommand, place: number): string {
    const [memory, root] = [command.memories[place] as RecordedMemory, this.rootOf(command, place)];
    if (memory.serial === memory.whole) return root.name;
    if (!this.views.has(memory.serial)) {
      const name = this.#declarations.claim(`${root.name}_${memory.shape ? 'image' : 'part'}`);
      const keys = memory.shape
        ? imageShape(memory, name).keys
        : { type: root.keys.type, length: memory.size / root.unit };
      this.views.set(memory.serial, [name, { view: root.name, at: memory.offset / root.unit, ...keys }]);
    }
    return this.views.get(memory.serial)?.[0] as string;
  }

  placeOf(command: RecordedCommand, { memory: place, origin, size }: RecordedArea): Place {
    const [memory, root] = [command.memories[place] as RecordedMemory, this.rootOf(command, place)];
    const { before, after } = wholeOf(command, place);
    const sides = root.memory.shape?.length;
    if (memory.shape && !sides) throw new LeftOut(`it transfers through an image over \`${root.name}\``);
    const area = sides
      ? { origin: origin.slice(0, sides), size: size.slice(0, sides) }
      : { origin: [(memory.offset + (origin[0] ?? 0)) / root.unit], size: [(size[0] ?? 0) / root.unit] };
    return { root, ...area, whole: product(area.size) === product(root.sides), before, after };
  }
}

/** The root's parts, as they are in another of its contents. */
export function partsAt({ parts }: Root, path: string): Part[] {
  return parts.map((part) => ({ ...part, before: { ...part.before, path }, after: { ...part.after, path } }));
}

/** The elements from an area's first to its last. */
export function rangeOf({ root, origin, size }: Place): { from: number; length: number } {
  const [width = 1, height = 1] = root.sides.toReversed();
  const index = ([x = 0, y = 0, z = 0]: number[]): number => x + width * (y + height * z);
  const from = index(origin);
  return { from, length: index(origin.map((start, side) => start + (size[side] as number) - 1)) + 1 - from };
}
