import type { Command } from 'commander';
import { endAs, programCommand } from '../program-command.js';

async function action(command: string[], { out }: { out: string }): Promise<void> {
  const { trace } = await import('../../commands/trace/trace.js');
  const { describeTrace } = await import('../output/traced.js');
  const traced = await trace(command, out);
  endAs(traced.ending);
  process.stderr.write(`\n${describeTrace(traced)}`);
}

export function register(program: Command): void {
  programCommand(program, 'trace')
    .description('run an OpenCL program, and say where its time goes (Linux)')
    .option('-o, --out <file>', 'the trace for Perfetto', 'bench-trace.json')
    .action(action);
}
