import type { Device } from '../../stored/results.js';
import { formatCount, formatSize, formatTime } from '../text/units.js';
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
  fact('Double precision', 'doubles', yesOrNo),
  fact('Images', 'images', yesOrNo),
  fact('Timer resolution', 'timerResolution', formatTime),
  fact('Fault of the event clock', 'clockFault'),
  fact('Empty launch, by event', 'launchFloor', ({ device }) => formatTime(device)),
  fact('Empty launch, by host clock', 'launchFloor', ({ host }) => formatTime(host)),
];

/** The facts that at least one of the devices has. */
export function factsOf(devices: Device[]): ReportView['facts'] {
  return FACTS.map(([name, describe]) => ({ name, values: devices.map(describe) })).filter(({ values }) =>
    values.some(Boolean),
  );
}
