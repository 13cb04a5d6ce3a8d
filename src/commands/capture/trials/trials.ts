// The experiments that settle how a captured launch starts, how it is checked, and how it can be tuned.

import type { Item } from '../../../pipeline/suite/yaml/print-yaml.js';
import { type CapturedLaunch, inGroups, withHalfGroup } from '../benchmark.js';
import type { Blank, Part } from '../buffers.js';
import { contentsOf, type Room } from '../chosen-launches.js';
import { areEqual, type Contents } from '../contents.js';
import { BenchmarkWriter, partsOf } from '../suite.js';
import { allBlank, blankStart, needsCare, slightlyOff } from './blank.js';
import { isValidated, type Ran, type TrialRunner } from './trial-runner.js';
import { variedFrom } from './varied.js';

/** Each part that is tried costs a run, and a kernel seldom has more outputs. */
const MOST_PARTS = 8;
/** How often a launch that disagrees with the program is run again, to see whether it agrees even with itself. */
const REPEATS = 2;

/** A part that its launch may write. */
interface Output {
  launch: CapturedLaunch;
  name: string;
  part: Part;
}

function outputsOf(launch: CapturedLaunch): Output[] {
  return launch.buffers.flatMap(({ name, parts, access }) =>
    access ? [] : parts.map((part) => ({ launch, name, part })),
  );
}

export class Trials {
  readonly #runner: TrialRunner;
  /** What a part is left with from the program's own contents. Nothing where that differs from run to run. */
  readonly #usual = new Map<Part, Contents | undefined>();

  constructor(runner: TrialRunner) {
    this.#runner = runner;
  }

  #draft(launch: CapturedLaunch, checked: boolean): Item {
    return new BenchmarkWriter([launch], this.#runner.folder).write(checked);
  }

  /** A draft for the length of which a part is otherwise. */
  #draftWith({ launch, part }: Output, changes: Partial<Part>, checked: boolean): Item {
    const { blank, unsteady } = part;
    Object.assign(part, changes);
    const draft = this.#draft(launch, checked);
    Object.assign(part, { blank, unsteady });
    return draft;
  }

  #dump(doing: string, launches: CapturedLaunch[]): Promise<Ran[]> {
    return this.#runner.run(
      doing,
      launches.map((launch) => this.#draft(launch, false)),
      true,
    );
  }

  async #holding<T>(doing: string, all: T[], draftOf: (each: T) => Item): Promise<T[]> {
    const ran = await this.#runner.run(doing, all.map(draftOf));
    return all.filter((_, at) => ran[at]?.results[0]?.status === 'ok');
  }

  /** Runs each launch as it was, and again where it disagrees with the program. */
  async #findUsual(launches: CapturedLaunch[]): Promise<void> {
    const first = await this.#dump('Repeating the launches', launches);
    for (const [at, launch] of launches.entries())
      for (const { name, part } of outputsOf(launch)) this.#usual.set(part, first[at]?.left(name, part));
    const agrees = (part: Part, other?: Contents): boolean => {
      const usual = this.#usual.get(part);
      return !usual || !other || areEqual(usual, other);
    };
    const doubted = launches.filter((launch) => partsOf(launch).some((part) => !agrees(part, part.after)));
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      const again = await this.#dump('Repeating those that differ', doubted);
      for (const [at, launch] of doubted.entries())
        for (const { name, part } of outputsOf(launch))
          if (!agrees(part, again[at]?.left(name, part))) this.#usual.set(part, undefined);
    }
  }

  /** Starts each output otherwise in a run of its own. Gives a blank start for those that no result depends on. */
  async #tryStarts(
    outputs: Output[],
    startOf: (part: Part, path: string) => Blank,
  ): Promise<Map<Output, Blank>> {
    const { newPath } = this.#runner;
    const starts = outputs.map(({ part }) => startOf(part, newPath()));
    const drafts = outputs.map((output, at) => this.#draftWith(output, { blank: starts[at] }, false));
    const ran = await this.#runner.run('Finding what they write', drafts, true);
    const found = outputs.flatMap((output, at): [Output, Blank][] => {
      const leftIn = ({ name, part }: Output): Contents | undefined => ran[at]?.left(name, part);
      const isAsUsual = (other: Output): boolean => {
        const [usual, left] = [this.#usual.get(other.part), leftIn(other)];
        return other.part === output.part || !usual || (left !== undefined && areEqual(usual, left));
      };
      const [{ part, launch }, left] = [output, leftIn(output)];
      const blank =
        left &&
        outputsOf(launch).every(isAsUsual) &&
        blankStart(part, (starts[at] as Blank).contents, left, this.#usual.get(part), newPath());
      return blank ? [[output, blank]] : [];
    });
    return new Map(found);
  }

  async #findBlanks(launches: CapturedLaunch[]): Promise<void> {
    const outputs = launches.flatMap((launch) => outputsOf(launch).slice(0, MOST_PARTS));
    const harmless = await this.#tryStarts(
      outputs.filter(({ part }) => needsCare(part)),
      slightlyOff,
    );
    const safe = outputs.filter((output) => !needsCare(output.part) || harmless.has(output));
    for (const [{ part }, blank] of await this.#tryStarts(safe, allBlank)) part.blank = blank;
  }

  /** Atomic appends give the same values in another order, and those can be checked once they are sorted. */
  async #findReordered(launches: CapturedLaunch[]): Promise<void> {
    // What the program left may be the only run that had another order.
    const differs = ({ part }: Output): boolean => {
      const usual = this.#usual.get(part);
      return !usual || !areEqual(usual, part.after);
    };
    const outputs = launches.flatMap((launch) => outputsOf(launch).filter(differs).slice(0, MOST_PARTS));
    for (const { part } of outputs) part.unsteady = 'unchecked';
    const sorted = await this.#holding('Sorting what differs', outputs, (each) =>
      this.#draftWith(each, { unsteady: 'sorted' }, true),
    );
    for (const { part } of outputs) if (this.#usual.get(part)) part.unsteady = undefined;
    for (const { part } of sorted) part.unsteady = 'sorted';
    const lists = launches
      .map((launch) => sorted.filter((each) => each.launch === launch))
      .filter((own) => own.length > 1 && new Set(own.map(({ part }) => part.after.length)).size === 1);
    const mark = (own: Output[], together: boolean): void => {
      for (const { part } of own) part.together = together;
    };
    for (const own of lists) mark(own, true);
    const held = await this.#holding('Pairing sorted lists', lists, ([first]) =>
      this.#draft(first?.launch as CapturedLaunch, true),
    );
    for (const own of lists) mark(own, held.includes(own));
  }

  /** Settles the starts and the checks. Gives the launches that then hold. */
  async settle(launches: CapturedLaunch[]): Promise<CapturedLaunch[]> {
    const failing = async (some: CapturedLaunch[]): Promise<CapturedLaunch[]> => {
      const held = await this.#holding('Checking them', some, (launch) => this.#draft(launch, true));
      return some.filter((launch) => !held.includes(launch));
    };
    await this.#findUsual(launches);
    const lists = launches.flatMap(({ buffers }) =>
      buffers.flatMap(({ appended, parts }) => (appended ? parts : [])),
    );
    for (const part of lists) this.#usual.set(part, undefined);
    const appending = launches.filter((launch) => partsOf(launch).some((part) => lists.includes(part)));
    await this.#findReordered(appending);
    await this.#findBlanks(launches);
    const wrong = await failing(launches);
    // Outputs that may each be blank need not be so together, and one that differs from run to run proves no blank.
    for (const part of wrong.flatMap(partsOf)) part.blank = undefined;
    const unblanked = await failing(wrong);
    await this.#findReordered(unblanked.filter((launch) => !appending.includes(launch)));
    const failed = await failing(unblanked);
    return launches.filter((launch) => !failed.includes(launch));
  }

  /** The same launches on other values, where the original kernel then gives a result that can be checked. */
  async vary(launches: CapturedLaunch[], room: Room): Promise<CapturedLaunch[]> {
    const { newPath } = this.#runner;
    const fits = ({ launch }: CapturedLaunch): boolean =>
      room.take(contentsOf(launch).map(([path, bytes]) => [`${path} varied for ${launch.kernel}`, bytes]));
    const varied = launches
      .filter((launch) => !partsOf(launch).some(({ unsteady }) => unsteady))
      .flatMap((launch) => variedFrom(launch, newPath) ?? [])
      .filter(fits);
    const ran = await this.#dump('Trying other values', varied);
    const complete = varied.filter((launch, at) =>
      outputsOf(launch).every(({ name, part }) => {
        const left = ran[at]?.left(name, part);
        return left && Object.assign(part, { after: left });
      }),
    );
    const checked = await this.#runner.run(
      'Checking other values',
      complete.map((launch) => this.#draft(launch, true)),
    );
    return complete.filter((_, at) => isValidated(checked[at] as Ran));
  }

  /** The launches that hold in smaller work-groups only if those stay as many, as where each leaves a partial sum. */
  async needingGroups(launches: CapturedLaunch[]): Promise<CapturedLaunch[]> {
    const draftOf = (launch: CapturedLaunch): Item =>
      this.#draft(withHalfGroup(launch) as CapturedLaunch, true);
    const halved = launches.filter(withHalfGroup);
    const counted = await this.#holding('Trying smaller work-groups', halved, (launch) =>
      draftOf(inGroups(launch)),
    );
    const either = await this.#holding('Trying smaller work-groups', counted, draftOf);
    return counted.filter((launch) => !either.includes(launch));
  }
}
