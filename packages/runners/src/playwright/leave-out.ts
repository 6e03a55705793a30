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
import { namedProjects, servesOthers, unrecordedBrowser, withDependencies } from './projects';

export interface Narrowed {
  /** The absolute paths of the spec files that a full run would load, and this one does not. */
  readonly leftOut: ReadonlySet<string>;
  readonly hasWork: boolean;
}

/** The files of a project that the command line asks for. */
interface Offer {
  readonly project: FullProject;
  readonly offered: readonly string[];
  readonly spared: Set<string>;
}

export function leaveOutSkipped(claim: Claim, { projects }: FullConfig, flags: Flags): Narrowed {
  const pathsOf = (files: readonly string[] = []) =>
    new Set(claim.mode === 'narrow' ? files.map((file) => resolve(claim.root, file)) : []);
  const skipped = pathsOf(claim.task.skipped);
  const passed = pathsOf(claim.task.passedWhereRecorded);
  const filters = filterSources(flags).map((source) => new RegExp(source, 'i'));
  const isWanted = (path: string) =>
    filters.length === 0 || filters.some((filter) => filter.test(slashed(path)));

  const offers = namedProjects(flags.projects, projects).map((project): Offer => {
    const offered = filesOf(project).filter(isWanted);
    const isSpared = (path: string) => skipped.has(path) || (passed.has(path) && !unrecordedBrowser(project));
    return { project, offered, spared: new Set(offered.filter(isSpared)) };
  });
  keepDependents(offers, projects, pathsOf(claim.task.selected));
  const offered = new Set(offers.flatMap((offer) => offer.offered));
  const left = new Set(offers.flatMap(leftOf));

  // What sets up or tears down another project runs whole whenever anything does.
  const [serving, ordinary] = [true, false].map((serves) =>
    offers.filter(({ project }) => servesOthers(project, projects) === serves),
  );
  for (const { project, spared } of ordinary ?? []) {
    const patterns = Array.from(spared, (path) => new RegExp(`^${escapeRegExp(path)}$`));
    project.testIgnore = [project.testIgnore, patterns].flat();
  }
  const running = new Set([
    ...left,
    ...(left.size > 0 ? (serving ?? []).flatMap((offer) => offer.offered) : []),
  ]);
  announce(claim, offered.size - running.size, offered.size);
  const partly = [...passed].filter((path) => running.has(path)).length;
  if (partly > 0) say(`of those, ${countFiles(partly)} only in the browsers that cannot be recorded`);
  const leftOut = new Set([...offered].filter((path) => !running.has(path)));
  return { leftOut, hasWork: offered.size === 0 || left.size > 0 };
}

function leftOf({ offered, spared }: Offer): string[] {
  return offered.filter((path) => !spared.has(path));
}

/** Playwright runs a setup or a teardown that the command line does not ask for only along with a spec that needs it. */
function keepDependents(
  offers: readonly Offer[],
  all: readonly FullProject[],
  selected: ReadonlySet<string>,
): void {
  for (const project of all.filter((each) => servesOthers(each, all))) {
    const asked = offers.find((offer) => offer.project === project)?.offered ?? [];
    if (!filesOf(project).some((path) => selected.has(path) && !asked.includes(path))) continue;
    const dependents = offers.filter((offer) => withDependencies([offer.project], all).includes(project, 1));
    if (dependents.some((offer) => leftOf(offer).length > 0)) continue;
    const kept = dependents.find(({ offered }) => offered.length > 0);
    kept?.spared.delete(kept.offered[0] ?? '');
  }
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
