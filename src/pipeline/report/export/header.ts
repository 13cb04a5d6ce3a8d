// The winners of searches as a header for C99 and C++.

import { describeParameters, type Parameters } from '../../../core/stored/identity.js';
import type { TunedLaunch } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { benchmarkTitle } from '../lineup/group.js';
import type { Lineup } from '../lineup/lineup.js';
import { describeBounds } from '../text/bounds.js';
import { type Choice, type TunedBenchmark, type TunedSize, tuningOf } from './tuning.js';

/** Several headers may meet in one file, so this has a guard of its own. */
const SHARED = String.raw`#ifndef BENCH_TUNING_1
#define BENCH_TUNING_1
#include <stddef.h>
#include <string.h>

typedef struct {
  const char *kernel;
  const char *options;  /* for clBuildProgram, with the defines */
  const char *preamble; /* defines that no option can hold, to go ahead of the source; mostly "" */
  unsigned dimensions;
  size_t global[3];     /* at the size that was tuned */
  size_t local[3];      /* 0 where the driver chooses */
  size_t offset[3];
} bench_launch;

/* Drivers may pad a device's name with spaces. */
static inline int bench_is_device(const char *tuned, const char *name) {
  if (!tuned || !name) return tuned == name;
  name += strspn(name, " ");
  if (strncmp(name, tuned, strlen(tuned)) != 0) return 0;
  name += strlen(tuned);
  return name[strspn(name, " ")] == '\0';
}

/* 1 for equal sizes, and otherwise their ratio. */
static inline double bench_distance(double a, double b) {
  double low = a < b ? a : b, high = a < b ? b : a;
  return low > 0 ? high / low : 1 + high - low;
}
#endif`;

/** Drivers differ in what they make of quotes and spaces in options. */
const FITS_OPTION = /^\w+=[!#-&(-[\]-~]+$/;

type CType = 'int' | 'long long' | 'double' | 'const char *';

interface Field {
  parameter: string;
  name: string;
  type: CType;
}

interface Row {
  note: string;
  device?: string;
  parameters: Parameters;
  launches: TunedLaunch[];
  /** Whether it also serves sizes that were not tried. */
  anySize: boolean;
}

/** A `?` is escaped since it might start a trigraph. */
function cString(text: string): string {
  const escaped = Array.from(Buffer.from(text), (byte) => {
    const character = String.fromCharCode(byte);
    if (/["\\?]/.test(character)) return `\\${character}`;
    if (character === '\n') return '\\n';
    return /[ -~]/.test(character) ? character : `\\${byte.toString(8).padStart(3, '0')}`;
  });
  return `"${escaped.join('')}"`;
}

function comment(text: string): string {
  return `/* ${text.replace(/[^ -~]|[*?\\]/gu, '_')} */`;
}

/** Gives each C name once. */
function namer(prefix: string): (wanted: string) => string {
  const used = new Set<string>();
  return (wanted) => {
    const stem = `${prefix}_${wanted}`.replace(/[\W_]+/g, '_').replace(/_$/, '');
    for (let count = 1; ; count++) {
      const name = count > 1 ? `${stem}_${count}` : stem;
      if (used.size < used.add(name).size) return name;
    }
  };
}

function typeOf(values: Parameters[string][]): CType {
  if (values.every((value) => typeof value === 'boolean')) return 'int';
  if (values.every(Number.isSafeInteger)) return 'long long';
  return values.every((value) => typeof value === 'number') ? 'double' : 'const char *';
}

function declared({ type, name }: Field): string {
  return type.endsWith('*') ? type + name : `${type} ${name}`;
}

function spell(value: Parameters[string] | undefined, type: CType): string {
  if (type === 'const char *') return cString(String(value));
  const text = String(Number(value));
  return type === 'double' && !/[.e]/.test(text) ? `${text}.0` : text;
}

function launchText({ kernel, defines, options, global, local = [], offset = [] }: TunedLaunch): string {
  const [flags, lines] = [[], []] as [string[], string[]];
  for (const [name, value] of Object.entries(defines)) {
    if (FITS_OPTION.test(`${name}=${value}`) || (/^\w+$/.test(name) && value === ''))
      flags.push(`-D${name}=${value}`);
    else lines.push(`#define ${name} ${value}\n`);
  }
  const texts = [kernel, [...flags, options].join(' ').trim(), lines.join('')].map(cString);
  const sizes = [global, local, offset].map((each) => `{${[0, 1, 2].map((at) => each[at] ?? 0).join(', ')}}`);
  return `{${[...texts, global.length, ...sizes].join(', ')}}`;
}

function choiceRows({ winners, fallback }: Choice, anySize: boolean): Row[] {
  const rows: Row[] = winners.map((winner) => ({
    ...winner,
    anySize,
    note: `${describeParameters(winner.parameters)}${winner.doubts.length > 0 ? `; doubtful: ${winner.doubts.join(', ')}` : ''}`,
  }));
  if (!fallback) return rows;
  const { parameters, loss, triedOn } = fallback;
  const note = `Any other device: ${describeParameters(parameters)}; at most ${(100 * loss).toFixed(1)}% behind the best on ${triedOn.join(', ')}`;
  return [...rows, { ...fallback, anySize, note }];
}

/** The lookup takes the first of two rows that are equally near, so a winner stands ahead of its stand-in. */
function rowsOf(size: TunedSize): Row[] {
  if (!size.untried) return choiceRows(size, true);
  const general = choiceRows(size.untried, true);
  const exact = choiceRows(size, false)
    .filter(
      (row) => !general.some((other) => other.device === row.device && other.parameters === row.parameters),
    )
    .map((row) => ({ ...row, note: `${row.note}; for this size only` }));
  return [...exact, ...general];
}

function gapsOf({ fixed, unsolved, winners, fallback }: TunedSize): string[] {
  const at = describeParameters(fixed).replace(/^./, ' at $&');
  return [
    ...unsolved.map((device) => `No case could win on ${device}${at}.`),
    ...(fallback || winners.length === 0
      ? []
      : [`There is no fallback${at}: each setting failed on some device.`]),
  ];
}

function gapsBetweenSizes(rows: Row[]): string[] {
  return groupBy(rows, ({ device }) => device)
    .filter((own) => !own.some(({ anySize }) => anySize))
    .map(
      ([{ device = 'other devices' }]) =>
        `No setting is known to hold at every size on ${device}, so none serves other sizes. One \`bench tune\` of all sizes looks for one.`,
    );
}

function redefinitions(rows: Row[]): string[] {
  const names = new Set(rows.flatMap(({ launches }) => launches.flatMap(({ redefines = [] }) => redefines)));
  return Array.from(
    names,
    (name) => `Take the source's own #define ${name} out, or it overrides the value given here.`,
  );
}

function lookupLines(type: string, keys: Field[], compiledIn: string[]): string[] {
  const isSize = ({ type, parameter }: Field): boolean =>
    (type === 'long long' || type === 'double') && !compiledIn.includes(parameter);
  const unlike = keys
    .filter((key) => !isSize(key))
    .map(({ name, type }) => {
      if (type === 'const char *') return `strcmp(each->${name}, ${name}) != 0`;
      return type === 'int' ? `!each->${name} != !${name}` : `each->${name} != ${name}`;
    });
  const distances = keys
    .filter(isSize)
    .map(({ name }) => `bench_distance((double)each->${name}, (double)${name})`);
  return [
    `  const ${type} *best = NULL;`,
    '  double least = 0;',
    '  for (int pass = 0; pass < 2 && !best; pass++) {',
    `    for (const ${type} *each = all; each < all + sizeof all / sizeof *all; each++) {`,
    '      if (!bench_is_device(each->device, pass == 0 ? device : NULL)) continue;',
    ...unlike.map((condition) => `      if (${condition}) continue;`),
    `      double distance = ${distances.join(' * ') || '1'};`,
    '      if (distance != 1 && !each->any_size) continue;',
    '      if (best && distance >= least) continue;',
    '      best = each;',
    '      least = distance;',
    '    }',
    '  }',
    '  return best;',
  ];
}

function benchmarkLines(tuned: TunedBenchmark, name: string): string[] {
  const { objective, bounds, per, compiledIn, sizes } = tuned;
  const title = `${benchmarkTitle(tuned)}, for the best ${objective}${bounds.length > 0 ? ` with ${describeBounds(tuned)}` : ''}`;
  const rows = sizes.flatMap(rowsOf);
  const notes = [title, ...sizes.flatMap(gapsOf), ...gapsBetweenSizes(rows), ...redefinitions(rows)].map(
    comment,
  );
  if (!rows[0]) return notes;
  // A parameter is often named like a macro of the program, so its field has a prefix.
  const claim = namer('param');
  const fields = Object.keys(rows[0].parameters).flatMap((parameter): Field[] => {
    const values = rows.flatMap(({ parameters }) => parameters[parameter] ?? []);
    return values.length === rows.length ? [{ parameter, name: claim(parameter), type: typeOf(values) }] : [];
  });
  const keys = fields.filter(({ parameter }) => per.includes(parameter));
  const type = `bench_${name}`;
  const rowLines = ({ note, device, parameters, launches, anySize }: Row): string[] => {
    const values = fields.map((field) => spell(parameters[field.parameter], field.type));
    const all = launches.length > 0 ? launches : [{ kernel: '', defines: {}, options: '', global: [] }];
    return [
      `    ${comment(note)}`,
      `    {${[device === undefined ? 'NULL' : cString(device), ...values, launches.length].join(', ')}, {`,
      ...all.map((launch) => `      ${launchText(launch)},`),
      `    }, ${Number(anySize)}},`,
    ];
  };
  return [
    ...notes,
    `#ifndef BENCH_HAS_${name}`,
    `#define BENCH_HAS_${name}`,
    'typedef struct {',
    '  const char *device; /* NULL for the fallback */',
    ...fields.map((field) => `  ${declared(field)};`),
    '  size_t launch_count;',
    `  bench_launch launches[${Math.max(1, ...rows.map(({ launches }) => launches.length))}];`,
    '  int any_size; /* whether it held at every size that was tuned */',
    `} ${type};`,
    '',
    `static inline const ${type} *${name}(${['const char *device', ...keys.map(declared)].join(', ')}) {`,
    `  static const ${type} all[] = {`,
    ...rows.flatMap(rowLines),
    '  };',
    ...lookupLines(type, keys, compiledIn),
    '}',
    '#endif',
  ];
}

export function exportHeader(lineup: Lineup): string {
  const claim = namer('tuned');
  const parts = tuningOf(lineup).map((tuned) =>
    benchmarkLines(tuned, claim(`${tuned.suite}_${tuned.benchmark}`)).join('\n'),
  );
  const head = [
    '/* Written by `bench report --format header`. Each function takes a CL_DEVICE_NAME, and gives the setting',
    '   of that device at the nearest size that was tuned, or else the fallback. A size that was not tuned gets',
    '   only a setting that held at all that were. The result is NULL if none suits. */',
  ];
  return `${[head.join('\n'), SHARED, ...parts].join('\n\n')}\n`;
}
