import type { DeviceLimits } from '../../../core/stored/explanation.js';
import type { Device } from '../../../core/stored/results.js';
import { formatCount, formatRate, formatSize, formatTime } from '../text/units.js';
import type { ReportView } from './model.js';

type Fact = [name: string, describe: (device: Device) => string];

function fact<K extends keyof Device>(
  name: string,
  key: K,
  format: (value: NonNullable<Device[K]>) => string = String,
): Fact {
  return [name, ({ [key]: value }) => (value === undefined || value === null ? '' : format(value))];
}

const yesOrNo = (value: boolean): string => (value ? 'yes' : 'no');
const dimensions = (sizes: number[]): string => sizes.map(formatCount).join(' × ');

const FACTS: Fact[] = [
  fact('Name', 'name'),
  fact('Id', 'id'),
  fact('Machine', 'host', ({ name, os, cpu }) => `${name} (${os}, ${cpu})`),
  fact('Type', 'type'),
  fact('Vendor', 'vendor'),
  fact('Platform', 'platform'),
  fact('Version', 'version'),
  fact('Profile', 'profile'),
  fact('Driver', 'driver'),
  fact('Compute units', 'computeUnits'),
  fact('Clock', 'clockMHz', (clock) => `${formatCount(clock)} MHz`),
  fact('Global memory', 'globalMemory', formatSize),
  fact('Largest allocation', 'maxAlloc', formatSize),
  fact('Local memory', 'localMemory', formatSize),
  fact('Constant memory', 'constantMemory', formatSize),
  fact('Cache, as reported', 'cacheSize', formatSize),
  fact('Shares memory with the host', 'unifiedMemory', yesOrNo),
  fact('Largest work-group', 'maxWorkGroupSize', formatCount),
  fact('Work-item limits', 'maxWorkItemSizes', dimensions),
  fact('Sizes of sub-groups', 'subGroupSizes', (sizes) => sizes.join(', ')),
  fact('Double precision', 'doubles', yesOrNo),
  fact('Images', 'images', yesOrNo),
  fact('Timer resolution', 'timerResolution', formatTime),
  fact('Fault of the event clock', 'clockFault'),
  fact('Empty launch, by event', 'launchFloor', ({ device }) => formatTime(device)),
  fact('Empty launch, by host clock', 'launchFloor', ({ host }) => formatTime(host)),
];

function limit(name: string, describe: (limits: DeviceLimits) => string | number | undefined): Fact {
  return fact(`Limit of ${name}`, 'limits', (limits) => String(describe(limits) || ''));
}

function bandwidth(rate: number | undefined): string {
  return rate ? formatRate(rate, 'B/s') : '';
}

/** The fastest level and the largest. */
function caches({ memory = [] }: DeviceLimits): string {
  const ends = new Set([memory.slice(0, -1).at(0), memory.at(-2)]);
  return [...ends]
    .flatMap((level) => (level ? `${bandwidth(level.rate)} at ${formatSize(level.size)}` : []))
    .join(', ');
}

function limitFacts(devices: Device[]): Fact[] {
  const types = new Set(devices.flatMap(({ limits }) => Object.keys(limits?.arithmetic ?? {})));
  return [
    limit('main memory', ({ memory }) => bandwidth(memory?.at(-1)?.rate)),
    limit('caches', caches),
    ...[...types]
      .sort()
      .map((type) =>
        limit(
          `${type} arithmetic`,
          ({ arithmetic: { [type]: rate } = {} }) =>
            rate && formatRate(rate, type.includes('int') ? 'OP/s' : 'FLOP/s'),
        ),
      ),
    limit('uploads', ({ transfer }) => bandwidth(transfer?.upload)),
    limit('downloads', ({ transfer }) => bandwidth(transfer?.download)),
    limit('launches in a row', ({ launch }) => launch && `${formatTime(launch)} each`),
  ];
}

/** The facts that at least one of the devices has. */
export function factsOf(devices: Device[]): ReportView['facts'] {
  return [...FACTS, ...limitFacts(devices)]
    .map(([name, describe]) => ({ name, values: devices.map(describe) }))
    .filter(({ values }) => values.some(Boolean));
}
