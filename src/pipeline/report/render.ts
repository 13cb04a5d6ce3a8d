import { InputError } from '../../core/protocol/errors.js';
import type { Results } from '../../core/stored/results.js';
import { checkTemplateFormat, type Format } from './formats.js';
import { type Lineup, type LineupOptions, lineUp } from './lineup/lineup.js';
import type { Rendered } from './markdown.js';
import type { ReportView } from './view/model.js';

export type { Format, Rendered };

export interface RenderOptions extends LineupOptions {
  /** Default `html`. */
  format?: Format;
  /** The text of a Handlebars template to use in place of the shipped one, for `html` or `markdown`. */
  template?: string;
  /** For `markdown`: how the paths of its SVG files begin, such as `report-`. Without it there are no charts. */
  chartPrefix?: string;
  /** For `terminal`. Default false. */
  color?: boolean;
}

/** Plot and Handlebars take a third of a second to load, so each format loads only what it needs. */
async function viewOf(lineup: Lineup, template: string | undefined): Promise<ReportView> {
  return (await import('./view/report.js')).reportView(lineup, { forUser: template !== undefined });
}

const TEXTS: Record<
  Exclude<Format, 'markdown'>,
  (lineup: Lineup, options: RenderOptions) => Promise<string>
> = {
  terminal: async (lineup, { color }) =>
    (await import('./terminal/overview.js')).renderOverview(lineup, color ?? false),
  html: async (lineup, { template }) =>
    (await import('./templates.js')).fill('report.html', await viewOf(lineup, template), template),
  csv: async (lineup) => (await import('./export/csv.js')).exportCsv(lineup),
  'google-benchmark': async (lineup) =>
    (await import('./export/google-benchmark.js')).exportGoogleBenchmark(lineup),
  'github-action': async (lineup) => (await import('./export/github-action.js')).exportGithubAction(lineup),
  junit: async (lineup) => (await import('./export/junit.js')).exportJunit(lineup),
  header: async (lineup) => (await import('./export/header.js')).exportHeader(lineup),
  tuning: async (lineup) => (await import('./export/tuning.js')).exportTuning(lineup),
};

/**
 * One report over any number of runs and devices. It writes nothing. Rejects with an `InputError` if the
 * baseline does not match exactly one device, or the template is faulty.
 */
export async function render(results: Results[], options: RenderOptions = {}): Promise<Rendered> {
  const { format = 'html', template, chartPrefix } = options;
  const lineup = lineUp(results, options);
  if (format === 'markdown') {
    return (await import('./markdown.js')).renderMarkdown(
      await viewOf(lineup, template),
      chartPrefix,
      template,
    );
  }
  if (!Object.hasOwn(TEXTS, format)) throw new InputError(`there is no format \`${format}\``);
  checkTemplateFormat(template, format);
  return { text: await TEXTS[format](lineup, options), files: {} };
}
