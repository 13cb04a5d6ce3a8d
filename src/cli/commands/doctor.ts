import type { Command } from 'commander';
import { EXIT } from '../exit-codes.js';

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const [{ surveyDevices }, { diagnose }] = await Promise.all([
    import('../../pipeline/devices/discover.js'),
    import('../../pipeline/devices/doctor.js'),
  ]);
  const survey = await surveyDevices();
  const findings = await diagnose(survey);
  const devices = survey.devices.map(({ facts }) => facts);
  const lines = [
    ...devices.map(({ name, type, platform }) => `ok: ${name} (${type}, ${platform})`),
    ...findings.map(({ message, remedy }) => `problem: ${message}\n  remedy: ${remedy}`),
  ];
  console.log(json ? JSON.stringify({ devices, findings }, null, 2) : lines.join('\n'));
  if (devices.length === 0) process.exitCode = EXIT.noDevice;
}

export function register(program: Command): void {
  program
    .command('doctor')
    .description('say why a device is missing, and how to get it')
    .option('--json', 'print JSON')
    .action(doctor);
}
