import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project, Snapshot, TargetId } from '@nx-impact/core/model';
import { angularWiring } from '../angular/wire';
import { jestWiring } from '../jest/wire';
import { playwrightWiring } from '../playwright/wire';
import { pytestWiring } from '../pytest/wire';
import type { RunnerTarget } from '../runner';
import { vitestWiring } from '../vitest/wire';
import { withoutConfig } from './without-config';
import { UnsafeEdit, type Wiring } from './wiring';

const wirings: readonly Wiring[] = [jestWiring, vitestWiring, angularWiring, playwrightWiring, pytestWiring];

export interface ManualStep {
  readonly path: string;
  readonly reason: string;
  readonly lines: readonly string[];
}

export interface ConfigEdits {
  /** The targets whose runner reads the plan. */
  readonly targets: TargetId[];
  /** Null deletes the file. */
  readonly edits: Record<string, string | null>;
  readonly manual: ManualStep[];
  /** What the edits change besides the wiring. */
  remarks?: string[];
}

/** Wires every config that a test target uses. It changes nothing on disk. */
export function wireConfigs(projects: readonly Project[], files: Snapshot): ConfigEdits {
  const result: ConfigEdits = { targets: [], edits: {}, manual: [] };
  for (const wiring of wirings) {
    const configs = new Map<string, RunnerTarget[]>();
    for (const project of projects) {
      for (const [name, target] of Object.entries(project.targets)) {
        const id = { project: project.name, target: name };
        const used = target.nonAtomizedTarget ? [] : wiring.configsOf({ id, project, target }, files);
        if (used.length === 0) continue;
        result.targets.push(id);
        const others = wiring.alsoWires?.({ id, project, target }, used, projects, files) ?? [];
        for (const config of [...used, ...others])
          configs.set(config, [...(configs.get(config) ?? []), { id, project, target }]);
      }
    }
    for (const [path, targets] of configs) {
      edit(result, files, path, wiring.linesToAdd, (text) => {
        const wired = wiring.wire(path, text, files, targets);
        for (const next of wired.next ?? []) configs.set(next, configs.get(next) ?? []);
        if (wired.remark) result.remarks = [...new Set([...(result.remarks ?? []), wired.remark])];
        return wired.text;
      });
    }
  }
  return { ...result, targets: [...result.targets, ...withoutConfig(projects, result.targets, files)] };
}

/** Finds the wiring by its text, because the targets that used it may be gone. `emptyBefore` is by file. */
export function unwireConfigs(
  files: Snapshot,
  emptyBefore: Readonly<Record<string, readonly string[]>> = {},
): ConfigEdits {
  const result: ConfigEdits = { targets: [], edits: {}, manual: [] };
  for (const path of files.files.keys()) {
    if (!/\.([cm]?[jt]s|json)$/.test(path) || !/nx-impact(\/| exec )/.test(files.read(path) ?? '')) continue;
    for (const wiring of wirings)
      edit(result, files, path, [], (text) => text && wiring.unwire(path, text, emptyBefore[path] ?? []));
  }
  return result;
}

function edit(
  result: ConfigEdits,
  files: Snapshot,
  path: string,
  lines: readonly string[],
  change: (text: string | undefined) => string | undefined,
): void {
  try {
    const before = result.edits[path] ?? exactText(files, path);
    const after = change(before);
    if (after !== before) result.edits[path] = after ?? null;
  } catch (error) {
    if (!(error instanceof UnsafeEdit)) throw error;
    result.manual.push({ path, reason: error.message, lines: error.lines ?? lines });
  }
}

/** With its byte-order mark, which a snapshot drops. */
function exactText(files: Snapshot, path: string): string | undefined {
  const file = join(files.root, path);
  if (!files.files.has(path)) {
    if (existsSync(file)) throw new UnsafeEdit('git ignores it');
    return undefined;
  }
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new UnsafeEdit('it is not saved as UTF-8');
  return bytes.toString();
}
