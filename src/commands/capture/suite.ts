// A captured kernel as a benchmark: the data and the checks of its launches.

import { isFloat } from '../../core/protocol/element.js';
import { Commented, type Item, type ItemMap } from '../../pipeline/suite/yaml/print-yaml.js';
import { section } from '../init/declarations.js';
import type { CapturedLaunch } from './benchmark.js';
import { type CapturedBuffer, isChanged, type Part } from './buffers.js';
import { byCase } from './cases.js';
import { checksOf, checkTogether } from './checks.js';
import type { Contents } from './contents.js';
import type { SuiteFolder } from './folder.js';

/** Whether a run must change the part from the contents that the benchmark gives it. */
export function isOutput(part: Part): boolean {
  return part.blank !== undefined || isChanged(part);
}

export function partsOf({ buffers }: CapturedLaunch): Part[] {
  return buffers.flatMap(({ parts }) => parts);
}

/** The names of the buffers and fields that differ from run to run, and are checked in this way. */
export function unsteadyIn({ buffers }: CapturedLaunch, how: Part['unsteady']): string[] {
  return buffers.flatMap(({ name, parts }) =>
    parts.filter(({ unsteady }) => unsteady === how).map(({ fields }) => [name, ...fields].join('.')),
  );
}

/** One part of one buffer, in each launch. */
interface Across {
  name: string;
  parts: Part[];
  buffers: CapturedBuffer[];
}

/** The launches' parts must line up, and `Unlike` is thrown where they do not. */
export class BenchmarkWriter {
  readonly #launches: CapturedLaunch[];
  readonly #first: CapturedLaunch;
  readonly #folder: SuiteFolder;
  readonly #conditions: string[];
  /** `let` values that choose a file for each case. */
  readonly #files: [string, Item][] = [];

  /** A varied launch comes ahead of the one that it was made from. */
  constructor(launches: CapturedLaunch[], folder: SuiteFolder) {
    this.#launches = launches.toSorted(
      (a, b) => Number(b.varied) - Number(a.varied) || a.launch.number - b.launch.number,
    );
    this.#first = launches[0] as CapturedLaunch;
    this.#folder = folder;
    this.#conditions = this.#launches.map(({ varied, launch }) =>
      varied ? 'varied' : `launch == ${launch.number}`,
    );
  }

  #merged(itemOf: (launch: CapturedLaunch, at: number) => Item): Item {
    return byCase(this.#launches.map(itemOf), this.#conditions);
  }

  #across(buffer: number): Across[] {
    const buffers = this.#launches.map((each) => each.buffers[buffer] as CapturedBuffer);
    const { name, parts } = buffers[0] as CapturedBuffer;
    return parts.map(({ fields }, at) => ({
      name: [name, ...fields].join('.'),
      parts: buffers.map((each) => each.parts[at] as Part),
      buffers,
    }));
  }

  #fill(all: Contents[], stem: string, { buffers }: Across): Item {
    const constants = all.map((contents) => this.#folder.constantIn(contents));
    if (constants.every(Boolean)) return this.#merged((_, at) => constants[at]);
    const files = all.map((contents, at) =>
      this.#folder.addData(contents, `${this.#first.name}.${stem}`, buffers[at]?.sides ?? []),
    );
    if (new Set(files).size === 1) return { file: files[0] };
    const name = `${stem.replace(/\W/g, '_')}_file`;
    this.#files.push([name, this.#merged((_, at) => `'${files[at]}'`)]);
    return { file: `$${name}` };
  }

  /** Nothing for poison. */
  #start(across: Across): Item {
    const { name, parts } = across;
    if (parts.every(({ blank, before }) => blank?.everywhere && isFloat(before.scalar))) return undefined;
    return this.#fill(
      parts.map(({ blank, before }) => blank?.contents ?? before),
      name,
      across,
    );
  }

  #buffer({ name, view }: CapturedBuffer, at: number): [string, Item][] {
    const all = this.#across(at);
    const starts = all.map((across): [string, Item] => [
      across.parts[0]?.fields.join('.') ?? '',
      this.#start(across),
    ]);
    const fills = section(starts.filter(([, start]) => start));
    const own = (launch: CapturedLaunch): CapturedBuffer => launch.buffers[at] as CapturedBuffer;
    const keys = {
      ...(this.#merged((launch) => own(launch).keys) as ItemMap),
      fill: fills && (starts[0]?.[0] ? { fields: fills } : starts[0]?.[1]),
      access: this.#launches.every((launch) => own(launch).access) ? 'read' : undefined,
      reset: all.some(({ parts }) => parts.some((part) => !part.blank && isChanged(part))) || undefined,
    };
    return [
      [name, keys],
      ...(view ? [[view.name, this.#merged((launch) => own(launch).view?.keys)] as [string, Item]] : []),
    ];
  }

  /** The buffers of what the program computed, and the checks against them. */
  #validation(): { expected: [string, Item][]; validate?: Item[] } {
    const expected: [string, Item][] = [];
    const [checks, unchanged]: [Item[], Item[]] = [[], []];
    const lists: Parameters<typeof checkTogether>[0][] = [];
    for (const across of this.#first.buffers.flatMap((_, at) => this.#across(at))) {
      const { name: actual, parts, buffers } = across;
      if (buffers.every(({ access }) => access) || parts.some(({ unsteady }) => unsteady === 'unchecked'))
        continue;
      const against = (left: string, right: string, rounded: boolean): Item[] =>
        this.#merged((_, at) => checksOf(left, right, { ...(parts[at] as Part), rounded })) as Item[];
      if (!parts.some(isOutput)) {
        unchanged.push(...against(actual, `old(${actual})`, false));
        continue;
      }
      const name = this.#first.declarations.fresh(`${actual}_expected`);
      const afters = parts.map(({ after }) => after);
      const shape = this.#merged((_, at) => ({
        type: afters[at]?.scalar,
        length: (afters[at]?.length ?? 0) * (afters[at]?.offsets.length ?? 0),
      }));
      expected.push([
        name,
        { ...(shape as ItemMap), fill: this.#fill(afters, `${actual}.expected`, across), memory: 'host' },
      ]);
      const sorted = parts.some(({ unsteady }) => unsteady);
      checks.push(
        ...(sorted
          ? against(`sort(${actual})`, `sort(${name})`, false)
          : against(
              actual,
              name,
              parts.some(({ rounded }) => rounded),
            )),
      );
      if (parts.some(({ together }) => together))
        lists.push({ actual, expected: name, part: parts[0] as Part });
    }
    const [key, ...others] = lists.sort(
      (a, b) => Number(isFloat(a.part.after.scalar)) - Number(isFloat(b.part.after.scalar)),
    );
    for (const other of others) checks.push(checkTogether(key as typeof other, other));
    // Checks of unchanged buffers alone would pass a kernel that does nothing.
    return { expected, validate: checks.length > 0 ? [...checks, ...unchanged] : undefined };
  }

  /** The parameters that choose among the launches, the condition on them, and how many of the program's each stands for. */
  #choice(): { parameters: ItemMap; where: string[]; weight: Item } {
    const real = this.#launches.filter(({ varied }) => !varied).map(({ launch }) => launch.number);
    const source = this.#launches.find(({ varied }) => varied)?.launch.number;
    return {
      parameters: {
        launch: real.length > 1 ? real : undefined,
        varied: source
          ? new Commented([false, true], { beside: `launch ${source} on other values` })
          : undefined,
      },
      where: source && real.length > 1 ? [`launch == ${source} || !varied`] : [],
      weight: this.#launches.length > 1 ? this.#weights() : undefined,
    };
  }

  /** It names `launch` and `varied` even where the weights are equal, since that is what makes them a workload's. */
  #weights(): string {
    const terms = this.#launches.map(({ weight }, at) => [this.#conditions[at], weight] as const);
    const last = this.#launches.filter(({ varied }) => !varied).length > 1 ? '0' : `${terms.pop()?.[1]}`;
    return terms.reduceRight((rest, [condition, weight]) => `if(${condition}, ${weight}, ${rest})`, last);
  }

  /** Saves the data that it needs. Without `checked`, it has no checks. */
  write(checked = true): Item {
    const { head, launch, where } = this.#first;
    this.#merged(({ buffers }) => ({ structs: buffers.map(({ name, parts }) => [name, parts.length]) }));
    const run = this.#merged((each) => each.run);
    const { parameters, defines, ...values } = this.#merged((each) => each.declarations.parts) as ItemMap;
    const buffers = this.#first.buffers.flatMap((buffer, at) => this.#buffer(buffer, at));
    const { expected = [], validate } = checked ? this.#validation() : {};
    const choice = this.#choice();
    const numbers = [choice.parameters.launch ?? launch.number].flat();
    const entries = (item: Item): [string, Item][] =>
      Object.entries((item ?? {}) as ItemMap).filter(([, value]) => value !== undefined);
    const conditions = [...choice.where, ...where];
    const below = [...new Set(this.#launches.flatMap((each) => unsteadyIn(each, 'unchecked')))].map(
      (each) =>
        `\`${each}\` differs from run to run, so it has no check. Write one, or give its buffer \`scratch: true\` if it holds no result.`,
    );
    const benchmark = {
      description: `Launch${numbers.length > 1 ? 'es' : ''} ${numbers.join(', ')} of the kernel, on ${launch.device}.`,
      source: head.source,
      parameters: section([...entries(choice.parameters), ...entries(parameters)]),
      where: conditions.length > 0 ? conditions : undefined,
      weight: choice.weight,
      defines,
      ...head,
      let: section([...entries(values.let), ...this.#files]),
      structs: values.structs,
      buffers: section([...buffers, ...expected]),
      run,
      validate,
    };
    return new Commented(benchmark, { below });
  }
}
