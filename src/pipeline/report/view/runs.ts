import { join } from 'shlex';
import type { RunRecord } from '../../../core/stored/results.js';
import type { Lineup } from '../lineup/lineup.js';
import { formatCommit, formatStart } from '../text/runs.js';
import type { RunView } from './model.js';

/** The command that repeats a run. It always has the seed, so that the random data is the same too. */
function repeatCommand({ command, seed }: RunRecord): string {
  const seeded = command.some((word) => /^--(seed|resume)(=|$)/.test(word) || word === '--');
  const measures = command.includes('run') || command.includes('tune');
  return join(seeded || !measures ? command : [...command, '--seed', String(seed)]);
}

export function describeRun(run: RunRecord): string {
  const { host, tool, git } = run;
  const commit = git ? ` · commit ${formatCommit(git)}` : '';
  return `${formatStart(run)}${commit} · ${host.name} (${host.os}, ${host.cpu}) · opencl-bench ${tool}`;
}

export function runViews({ files, fileNames }: Lineup): RunView[] {
  return files.flatMap(({ run }, index) => {
    if (!run) return [];
    return {
      name: fileNames[index] ?? '',
      description: describeRun(run),
      command: repeatCommand(run),
    };
  });
}
