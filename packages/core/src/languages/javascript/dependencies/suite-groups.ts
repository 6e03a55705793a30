import type { ModuleSettings, Suite } from '../../../model/test-target';
import type { GraphSettings } from './view';

/** Suites that resolve and compile alike, and so share one graph. */
export interface SuiteGroup<Member> {
  readonly settings: GraphSettings;
  readonly members: readonly Member[];
}

export function modulesOf({ modules }: Suite): ModuleSettings {
  if (!modules) throw new Error('A runner of JavaScript described a suite without its module settings.');
  return modules;
}

/** The files that the runner itself loads for a suite. */
export function rootsOf({ tests, setupFiles, toolModules }: Suite): string[] {
  return [...tests, ...setupFiles, ...toolModules];
}

export function groupSuites<Member extends { readonly suite: Suite }>(
  members: readonly Member[],
): SuiteGroup<Member>[] {
  const groups = new Map<string, SuiteGroup<Member>>();
  for (const member of members) {
    const {
      resolution,
      nativeModules,
      decoratorMetadata,
      keepsUnusedImports,
      moduleCalls,
      mockRoots,
      injected,
    } = modulesOf(member.suite);
    const shared = {
      resolution,
      nativeModules,
      decoratorMetadata,
      keepsUnusedImports,
      moduleCalls,
      ...(injected && { injected }),
    };
    const key = JSON.stringify(shared);
    const known = groups.get(key);
    // A mock under another suite's root only adds a dependency.
    const allMockRoots = [...new Set([...(known?.settings.mockRoots ?? []), ...mockRoots])];
    groups.set(key, {
      settings: { ...shared, mockRoots: allMockRoots },
      members: [...(known?.members ?? []), member],
    });
  }
  return [...groups.values()];
}
