// Applies the plan to a resolved config, before Playwright has started a server or loaded a spec.
import { readdirSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { types } from 'node:util';
import type { FullConfig, FullProject } from '@playwright/test';
import micromatch from 'micromatch';
import { attempt } from '@nx-impact/core/model';
import { announce, countFiles, say } from '../narrowing/announce';
import type { Claim } from '../narrowing/claim';
import { escapeRegExp } from '../probe/match';
import { type Flags, filterSources } from './flags';
import { namedProjects, servesOthers, unrecordedBrowser } from './projects';

/** Returns whether any spec file is left to run. */
export function leaveOutSkipped(claim: Claim, { projects }: FullConfig, flags: Flags): boolean {
  const pathsOf = (files: readonly string[] = []) =>
    new Set(claim.mode === 'narrow' ? files.map((file) => resolve(claim.root, file)) : []);
  const skipped = pathsOf(claim.task.skipped);
  const passed = pathsOf(claim.task.passedWhereRecorded);
  const filters = filterSources(flags).map((source) => new RegExp(source, 'i'));
  const isWanted = (path: string) =>
    filters.length === 0 || filters.some((filter) => filter.test(slashed(path)));

  const offers = namedProjects(flags.projects, projects).map((project) => {
    const offered = filesOf(project).filter(isWanted);
    const isSpared = (path: string) => skipped.has(path) || (passed.has(path) && !unrecordedBrowser(project));
    return {
      project,
      offered,
      spared: offered.filter(isSpared),
      left: offered.filter((path) => !isSpared(path)),
    };
  });
  const offered = new Set(offers.flatMap((offer) => offer.offered));
  const left = new Set(offers.flatMap((offer) => offer.left));

  // What sets up or tears down another project runs whole whenever anything does.
  const [serving, ordinary] = [true, false].map((serves) =>
    offers.filter(({ project }) => servesOthers(project, projects) === serves),
  );
  for (const { project, spared } of ordinary ?? []) {
    const patterns = spared.map((path) => new RegExp(`^${escapeRegExp(path)}$`));
    project.testIgnore = [project.testIgnore, patterns].flat();
  }
  const running = new Set([
    ...left,
    ...(left.size > 0 ? (serving ?? []).flatMap((offer) => offer.offered) : []),
  ]);
  announce(claim, offered.size - running.size, offered.size);
  const partly = [...passed].filter((path) => running.has(path)).length;
  if (partly > 0) say(`of those, ${countFiles(partly)} only in the browsers that cannot be recorded`);
  return offered.size === 0 || left.size > 0;
}

/** It may list a file that Playwright passes over because git ignores it, which only keeps the run from ending early. */
function filesOf({ testDir, testMatch, testIgnore }: FullProject): string[] {
  const isTest = (path: string) =>
    /\.[cm]?[jt]sx?$/.test(path) && matches(path, testMatch) && !matches(path, testIgnore);
  return filesBelow(testDir).filter(isTest);
}

function filesBelow(folder: string): string[] {
  return (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : filesBelow(path);
    return entry.isFile() ? [path] : [];
  });
}

function matches(path: string, patterns: FullProject['testMatch']): boolean {
  return [patterns].flat().some((pattern) => {
    if (types.isRegExp(pattern)) return [path, slashed(path)].some((form) => form.search(pattern) >= 0);
    const glob = pattern.startsWith('**/') ? pattern : `**/${pattern}`;
    return micromatch.isMatch(slashed(path), glob, { dot: true, nocase: true });
  });
}

function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
