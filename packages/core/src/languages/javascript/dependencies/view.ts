import type { Options } from '../../../model/options';
import type { ModuleCallMeaning, ModuleSettings } from '../../../model/test-target';
import type { Program } from '../exports/program';
import type { Request, Unit } from '../facts/model';
import type { Libraries } from '../libraries/libraries';
import type { NamedFiles } from './named-files';
import type { Subject } from './subject';

/** What decides the graph of a suite. Suites that agree on it share one. */
export type GraphSettings = Omit<ModuleSettings, 'typeTests' | 'typeChecks' | 'transforms'>;

/** One revision, as one runner config loads it. */
export interface View {
  readonly program: Program;
  readonly files: NamedFiles;
  readonly libraries: Libraries;
  readonly settings: GraphSettings;
  readonly options: Options;
  /** The packages that the runners load themselves. */
  readonly runnerPackages: ReadonlySet<string>;
}

/** The declaration or the member that a subject stands for. */
export function unitOf({ program }: View, { file, name = '', member }: Subject): Unit | undefined {
  const unit = program.module(file)?.units.get(name);
  return member === undefined ? unit : unit?.members?.find((each) => each.name === member);
}

/** Whether a request may load its module when the file loads. */
export function loadsEagerly({ settings }: View, { loads }: Request): boolean {
  if (loads === 'if-metadata') return settings.decoratorMetadata || settings.keepsUnusedImports;
  return (
    loads === 'always' || loads === 'unless-dropped' || (loads === 'if-kept' && settings.keepsUnusedImports)
  );
}

/** Undefined for a call that only looks like one of the runner's. */
export function meaningOf({ settings }: View, { call }: Request): ModuleCallMeaning | undefined {
  return call === undefined ? 'actual' : settings.moduleCalls[call];
}

/** `?raw` and `?url` give a file's text or address, and do not run it. */
export function isTextual({ specifier }: Request): boolean {
  return /[?&](raw|url)\b/.test(specifier) && !specifier.includes('worker');
}
