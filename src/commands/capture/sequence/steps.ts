// A stretch of commands as steps. What the host puts in ahead of any use is a fill, and what it reads after the last is
// checked where it lies. Transfers in between are steps too.

import { isDeepStrictEqual } from 'node:util';
import type { Item, ItemMap } from '../../../pipeline/suite/yaml/print-yaml.js';
import { type Declarations, listed, section, verbatim } from '../../init/declarations.js';
import type {
  RecordedArea,
  RecordedArgument,
  RecordedCommand,
  RecordedLaunch,
} from '../../preload/recording.js';
import { argumentOf } from '../arguments.js';
import type { Part } from '../buffers.js';
import { checksOf } from '../checks.js';
import type { Contents } from '../contents.js';
import type { SuiteFolder } from '../folder.js';
import { LeftOut } from '../left-out.js';
import type { CapturedKernel } from '../translator.js';
import { type Place, partsAt, type Root, rangeOf, type SharedMemory } from './memory.js';
import { isLaunch } from './stretch.js';

/** Steps that repeat are written as a loop, if it has so many turns and so few steps. */
const LOOP = { fewestTurns: 3, mostSteps: 32 };

function withLoops(steps: Item[]): Item[] {
  const written: Item[] = [];
  for (let at = 0; at < steps.length; ) {
    const turnsOf = (length: number): number => {
      let end = at + length;
      while (end < steps.length && isDeepStrictEqual(steps[end], steps[end - length])) end++;
      return Math.floor((end - at) / length);
    };
    const length = Array.from({ length: LOOP.mostSteps }, (_, less) => less + 1).find(
      (each) => turnsOf(each) >= LOOP.fewestTurns,
    );
    const turns = length ? turnsOf(length) : 1;
    written.push(length ? { for: { turn: turns }, do: listed(steps.slice(at, at + length)) } : steps[at]);
    at += turns * (length ?? 1);
  }
  return written;
}

export interface StepSetting {
  memory: SharedMemory;
  declarations: Declarations;
  folder: SuiteFolder;
  kernelOf(command: RecordedCommand): CapturedKernel;
  /** Whether each launch has its own source and options. */
  ownPrograms: boolean;
}

export class Steps {
  readonly run: Item[];
  readonly checks: Item[] = [];
  /** Those in the host's memory. */
  readonly buffers: [string, Item][] = [];
  /** The path of each root's starting contents. */
  readonly starts = new Map<Root, string>();
  /** The roots that checks read, and those that transfers write. */
  readonly checked = new Set<Root>();
  readonly targets = new Set<Root>();
  /** Those that the host fills before any use. */
  readonly given = new Set<Root>();
  readonly #setting: StepSetting;
  readonly #used = new Set<Root>();

  constructor(commands: RecordedCommand[], setting: StepSetting) {
    this.#setting = setting;
    const { memory } = setting;
    const lastUse = new Map<Root, RecordedCommand>();
    for (const command of commands.filter(({ action }) => action !== 'download'))
      for (const at of command.memories.keys()) lastUse.set(memory.rootOf(command, at), command);
    for (const root of memory.roots.values()) this.starts.set(root, root.memory.before);
    const steps = commands.flatMap((command): Item[] => {
      if (isLaunch(command)) return [this.#launch(command)];
      const [from, to] = [command.from, command.to].map(
        (area) => area && memory.placeOf(command, area as RecordedArea),
      );
      if (from && to) return [this.#copy(command, from, to)];
      if (to) return this.#upload(to);
      return from ? this.#download(from, (lastUse.get(from.root)?.number ?? 0) < command.number) : [];
    });
    this.run = withLoops(steps);
  }

  /** For each of a root's parts. */
  fillOf(root: Root, parts: Part[], stem: string): Item {
    const { folder } = this.#setting;
    const fills = parts.map(({ fields, before }): [string, Item] => [
      fields.join('.'),
      folder.constantIn(before) ?? { file: folder.addData(before, [stem, ...fields].join('.'), root.sides) },
    ]);
    return fills[0]?.[0] ? { fields: section(fills) } : fills[0]?.[1];
  }

  #launch(launch: RecordedLaunch): ItemMap {
    const { memory, declarations, kernelOf, ownPrograms } = this.#setting;
    const { recorded, file, options, parameters } = kernelOf(launch);
    const passed = new Set(launch.args.map((each) => each.memory));
    const bufferNames = launch.memories.map((_, at) =>
      passed.has(at) ? memory.nameOf(launch, at) : undefined,
    );
    for (const at of launch.memories.keys()) this.#used.add(memory.rootOf(launch, at));
    const setting = { launch, bufferNames, declarations, names: false };
    return {
      kernel: verbatim(recorded.name),
      args: parameters.map((each, at) => argumentOf(launch.args[at] as RecordedArgument, each, setting)),
      global: listed(launch.global),
      local: launch.local && listed(launch.local),
      offset: launch.offset?.some(Boolean) ? listed(launch.offset) : undefined,
      ...(ownPrograms && {
        source: file,
        defines: section([...options.macros].map(([name, text]) => [name, verbatim(text)])),
        options: verbatim(options.rest) || undefined,
      }),
    };
  }

  #copy({ from: source, to: target }: RecordedCommand, from: Place, to: Place): ItemMap {
    if (source?.sparse || target?.sparse)
      throw new LeftOut(`it copies a rectangle from \`${from.root.name}\` to \`${to.root.name}\``);
    for (const { root } of [from, to]) this.#used.add(root);
    this.targets.add(to.root);
    const size = to.size.length > from.size.length ? to.size : from.size;
    const part =
      from.whole && to.whole ? {} : { from: listed(from.origin), size: listed(size), at: listed(to.origin) };
    return { copy: from.root.name, to: to.root.name, ...part };
  }

  /** A buffer like the root in the host's memory, and the keys of a copy of this part between the two. */
  #twin(
    { root, origin, size, whole }: Place,
    ending: string,
    contents?: string,
  ): [name: string, part: ItemMap] {
    const name = this.#setting.declarations.claim(`${root.name}_${ending}${this.buffers.length + 1}`);
    const { type, length, image: shape } = root.keys;
    const fill = contents && this.fillOf(root, partsAt(root, contents), name);
    this.buffers.push([name, { type, length, shape, fill, memory: 'host' }]);
    return [name, whole ? {} : { from: listed(origin), size: listed(size), at: listed(origin) }];
  }

  #upload(place: Place): Item[] {
    const { root, after, whole } = place;
    if (!this.#used.has(root)) {
      this.starts.set(root, after);
      if (whole) this.given.add(root);
      return [];
    }
    this.targets.add(root);
    const [only, ...others] = partsAt(root, after);
    const constant =
      whole &&
      others.length === 0 &&
      !only?.fields.length &&
      this.#setting.folder.constantIn((only as Part).after);
    if (constant) return [{ fill: root.name, with: constant }];
    const [name, part] = this.#twin(place, 'in', after);
    return [{ copy: name, to: root.name, ...part }];
  }

  /** Checks that a part of the buffer `actual` ends with these contents, from the element `from` on. */
  expect(actual: string, part: Part, after: Contents, from?: number): void {
    const { declarations, folder } = this.#setting;
    const [path, width] = [[actual, ...part.fields], after.offsets.length];
    const name = declarations.claim(`${path.join('_')}_expected`);
    const fill = folder.constantIn(after) ?? { file: folder.addData(after, name, [after.length]) };
    this.buffers.push([name, { type: after.scalar, length: after.length * width, fill, memory: 'host' }]);
    const written = { ...part, after, blank: { contents: after, everywhere: true } };
    this.checks.push(
      ...checksOf(path.join('.'), name, written, from === undefined ? undefined : from * width),
    );
  }

  #download(place: Place, isFinal: boolean): Item[] {
    const { root, before, whole } = place;
    if (!this.#used.has(root)) return [];
    const [actual, area] = isFinal ? [root.name] : this.#twin(place, 'out', whole ? undefined : before);
    if (isFinal) this.checked.add(root);
    const { from, length } = rangeOf(place);
    for (const part of partsAt(root, before))
      this.expect(
        actual,
        part,
        { ...part.after, start: from * part.after.stride, length },
        whole ? undefined : from,
      );
    return isFinal ? [] : [{ copy: root.name, to: actual, ...area }];
  }
}
