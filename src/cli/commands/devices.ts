import type { Command } from 'commander';
import type { DeviceFacts } from '../../core/stored/device.js';
import { formatSize } from '../../pipeline/report/text/units.js';

function describeDevice(facts: DeviceFacts): string {
  const features = [
    facts.doubles && 'doubles',
    facts.extensions.includes('cl_khr_fp16') && 'halves',
    facts.images && 'images',
  ].filter(Boolean);
  return [
    facts.name,
    `  id        ${facts.id}`,
    `  type      ${facts.type}, ${facts.computeUnits} compute units at ${facts.clockMHz} MHz`,
    `  platform  ${facts.platform}, driver ${facts.driver}`,
    `  version   ${facts.version}, ${facts.profile}`,
    `  memory    ${formatSize(facts.globalMemory)}, ${formatSize(facts.maxAlloc)} in one allocation, ${formatSize(facts.localMemory)} local`,
    `  groups    up to ${facts.maxWorkGroupSize} items, and ${facts.maxWorkItemSizes.join(' × ')}`,
    `  supports  ${features.join(', ') || 'none of doubles, halves and images'}`,
  ].join('\n');
}

async function devices({ json }: { json?: boolean }): Promise<void> {
  const { surveyDevices, noDevice } = await import('../../pipeline/devices/discover.js');
  const survey = await surveyDevices();
  const all = survey.devices.map(({ facts }) => facts);
  if (json) console.log(JSON.stringify(all, null, 2));
  if (all.length === 0) throw noDevice(survey);
  if (!json) console.log(all.map(describeDevice).join('\n\n'));
  for (const problem of survey.problems) console.error(`warning: ${problem}`);
}

export function register(program: Command): void {
  program
    .command('devices')
    .description('list the OpenCL devices')
    .option('--json', 'print JSON')
    .action(devices);
}
