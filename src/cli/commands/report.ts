import { basename, dirname, parse, resolve } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../core/protocol/errors.js';
import { FORMATS } from '../../pipeline/report/formats.js';
import type { OutputFlags } from '../../pipeline/report/output.js';
import { repeatable } from '../flags.js';

interface Flags extends OutputFlags {
  baseline?: string;
  label?: string[];
}

/** The name of a run's folder or file; the paths in full where two such names are the same. */
function originsOf(paths: string[], resultsFile: string): string[] {
  const names = paths.map((path) =>
    basename(path) === resultsFile ? basename(dirname(resolve(path))) : basename(resolve(path), '.json'),
  );
  return new Set(names).size === names.length ? names : paths;
}

async function report(paths: string[], flags: Flags): Promise<void> {
  const { chooseFormat, deliver, readTemplate, wantsColor } = await import('../../pipeline/report/output.js');
  const { render } = await import('../../pipeline/report/render.js');
  const { RESULTS_FILE, readResults } = await import('../../pipeline/results/read.js');
  const format = chooseFormat(flags, FORMATS);
  if (flags.label && flags.label.length !== paths.length) {
    throw new InputError(
      `give \`--label\` once for each of the results: ${paths.length}, not ${flags.label.length}`,
    );
  }
  const rendered = await render(paths.map(readResults), {
    format,
    baseline: flags.baseline,
    labels: flags.label,
    origins: originsOf(paths, RESULTS_FILE),
    template: readTemplate(flags.template),
    chartPrefix: flags.out && `${parse(flags.out).name}-`,
    color: wantsColor(flags),
  });
  await deliver(rendered, flags, paths);
}

export function register(program: Command): void {
  program
    .command('report')
    .description('one report over any number of devices and runs')
    .argument('<results...>', 'results files, or their folders')
    .option('-o, --out <file>', 'write to this file, whose ending tells the format')
    .option('--format <format>', FORMATS.join(', '))
    .option('--baseline <device>', 'the device or label that ratios refer to (default: the first)')
    .option('--label <name>', 'a name for each of the results, in order; repeatable', repeatable)
    .option('--template <file>', 'a Handlebars template to use in place of the shipped one')
    .action(report);
}
