// Jobs name files by their paths on the user's machine. On a host, those lie under the folder of a tree.

import { existsSync, mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { FileFill } from '../../../core/protocol/fills.js';
import type { ProgramPlan } from '../../../core/protocol/steps/launch.js';
import type { ProgramStep } from '../../../core/protocol/steps/program.js';
import { isFile } from '../../../core/protocol/system.js';
import { INCLUDE, withOptionPaths } from '../../../pipeline/plan/bind/headers.js';

/** The user's machine may run Windows. */
const DRIVE = /^([a-z]):[\\/]/i;
/** A word of a command may begin with an option, as in `--data=/a/b`. */
const OPTION = /^(--?\w[\w-]*=)?(.*)$/s;

export function placeIn(tree: string, path: string): string {
  return join(tree, DRIVE.test(path) ? path.replace(DRIVE, '$1/').replaceAll('\\', '/') : path);
}

function isWhole(path: string): boolean {
  return path.startsWith('/') || DRIVE.test(path);
}

export function withIncludesMoved(text: string, moved: (path: string) => string): string {
  return text.replace(INCLUDE, (all, directive: string, path: string) =>
    moved(path) === path ? all : `${directive}"${moved(path)}"`,
  );
}

/** A folder of headers is never the host's own. It exists even if it holds none, since `..` may lead through it. */
function searched(path: string, tree: string, working: string): string {
  const place = isWhole(path) ? placeIn(tree, path) : join(working, path);
  if (!existsSync(place) && place.startsWith(tree)) mkdirSync(place, { recursive: true });
  // Some drivers take no folder with a space in it, which the host's home may have.
  return !isWhole(path) ? path : /\s/.test(tree) ? relative(working, place) || '.' : place;
}

/** Visits each object of a message once, however many others share it. */
function eachObject(message: unknown, visit: (object: Record<string, unknown>) => void): void {
  const found = new Set([message]);
  for (const each of found) {
    if (typeof each !== 'object' || each === null || ArrayBuffer.isView(each)) continue;
    visit(each as Record<string, unknown>);
    for (const value of Object.values(each)) if (typeof value === 'object') found.add(value);
  }
}

/** Changes a job, or some programs, so that each whole path that the tree has leads there. Others are the host's own. */
export function moveInto(message: unknown, tree: string, cwd: string): void {
  const moved = (path: string, has: (path: string) => boolean = existsSync): string =>
    isWhole(path) && has(placeIn(tree, path)) ? placeIn(tree, path) : path;
  eachObject(message, (object) => {
    const each = object as unknown as
      | FileFill
      | ProgramStep
      | { kind: 'launch' }
      | (ProgramPlan & { kind?: undefined });
    if (each.kind === 'file') each.path = moved(each.path);
    else if (each.kind === 'program')
      each.command = each.command.map((word) =>
        word.replace(OPTION, (_, option = '', path: string) => option + moved(path, isFile)),
      );
    else if (each.kind === undefined && 'source' in object && 'options' in object) {
      each.source = withIncludesMoved(each.source, moved);
      const working = placeIn(tree, each.workingFolder ?? cwd);
      mkdirSync(working, { recursive: true });
      each.workingFolder = working;
      each.options = withOptionPaths(each.options, (path) => searched(path, tree, working));
    }
  });
}

/** Changes an outcome, so that its messages and profiles name the user's own files and folders. */
export function respell(outcome: object, folders: [there: string, here: string][]): void {
  eachObject(outcome, (object) => {
    for (const [name, value] of Object.entries(object))
      if (typeof value === 'string')
        object[name] = folders.reduce((text, [there, here]) => text.replaceAll(there, () => here), value);
  });
}
