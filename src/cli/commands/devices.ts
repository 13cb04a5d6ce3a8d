import type { Command } from 'commander';
import { NoDeviceError } from '../../core/protocol/errors.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { Survey } from '../../pipeline/devices/discover.js';
import { formatSize } from '../../pipeline/report/text/units.js';
import { ON } from '../flags.js';
import { warn } from '../output/warn.js';

function describeDevice(facts: DeviceFacts): string {
  const features = [
    facts.doubles && 'doubles',
    facts.extensions.includes('cl_khr_fp16') && 'halves',
    facts.images && 'images',
  ].filter(Boolean);
  return [
    facts.name,
    `  id        ${facts.id}`,
    ...(facts.host ? [`  machine   ${facts.host.name}, ${facts.host.os}`] : []),
    `  type      ${facts.type}, ${facts.computeUnits} compute units at ${facts.clockMHz} MHz`,
    `  platform  ${facts.platform}, driver ${facts.driver}`,
    `  version   ${facts.version}, ${facts.profile}`,
    `  memory    ${formatSize(facts.globalMemory)}, ${formatSize(facts.maxAlloc)} in one allocation, ${formatSize(facts.localMemory)} local`,
    `  groups    up to ${facts.maxWorkGroupSize} items, and ${facts.maxWorkItemSizes.join(' × ')}`,
    `  supports  ${features.join(', ') || 'none of doubles, halves and images'}`,
  ].join('\n');
}

async function surveyOn(on: string[] | undefined): Promise<Survey & { faults: string[] }> {
  if (on) {
    const { surveyOf, withMachines } = await import('../../commands/hosts/machines.js');
    return withMachines(on, { onProblem: warn }, async (machines) => surveyOf(machines));
  }
  const { surveyDevices, noDevice } = await import('../../pipeline/devices/discover.js');
  const survey = await surveyDevices();
  return survey.devices.length > 0
    ? { ...survey, faults: [] }
    : { devices: [], problems: [], faults: [noDevice(survey).message] };
}

async function devices({ json, on }: { json?: boolean; on?: string[] }): Promise<void> {
  const { devices: found, problems, faults } = await surveyOn(on);
  const all = found.map(({ facts }) => facts);
  if (json || all.length > 0)
    console.log(json ? JSON.stringify(all, null, 2) : all.map(describeDevice).join('\n\n'));
  for (const problem of problems) warn(problem);
  if (faults.length > 0) throw new NoDeviceError(faults.join('\n'));
}

export function register(program: Command): void {
  program
    .command('devices')
    .description('list the OpenCL devices')
    .option(...ON)
    .option('--json', 'print JSON')
    .action(devices);
}
