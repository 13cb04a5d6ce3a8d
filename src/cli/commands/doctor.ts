import type { Command } from 'commander';
import { EXIT } from '../exit-codes.js';
import { ON } from '../flags.js';
import { warn } from '../output/warn.js';

async function doctor({ json, on }: { json?: boolean; on?: string[] }): Promise<void> {
  const { examineMachines } = await import('../../commands/hosts/doctor.js');
  const { devices, findings, usable } = await examineMachines(on, warn);
  const at = (host: string | undefined): string => (host ? `${host}: ` : '');
  const lines = [
    ...devices.map(({ name, type, platform, host }) => `ok: ${at(host?.name)}${name} (${type}, ${platform})`),
    ...findings.map(({ message, remedy, host }) => `problem: ${at(host)}${message}\n  remedy: ${remedy}`),
  ];
  console.log(json ? JSON.stringify({ devices, findings }, null, 2) : lines.join('\n'));
  if (!usable) process.exitCode = EXIT.noDevice;
}

export function register(program: Command): void {
  program
    .command('doctor')
    .description('say why a device is missing, and how to get it')
    .option(...ON)
    .option('--json', 'print JSON')
    .action(doctor);
}
