import { digestOf, type Gap, type Script } from '@nx-impact/core/model';
import { readScript, type StoredScript } from '../scripts';
import type { Session } from '../session';
import type { Place } from './places';
import type { StartingTree } from './tree';

export interface PortableScript {
  readonly id: string;
  readonly script: Script;
  /** The absolute path of its module. */
  readonly module: string;
  /** The absolute paths of what went into it and is no source that git lists. */
  readonly reads: readonly string[];
  readonly gaps: readonly Gap[];
}

/** The scripts of one trace. */
export class PortableScripts {
  readonly used: Record<string, Script> = {};
  private readonly known = new Map<string, PortableScript>();

  constructor(
    private readonly session: Session,
    private readonly tree: StartingTree,
    private readonly placesOf: (path: string) => Place[],
  ) {}

  stored(id: string): PortableScript {
    const script = this.known.get(id) ?? this.convert(readScript(this.session, id));
    this.known.set(id, script);
    return script;
  }

  /** For a module of which it is only known that it was loaded. */
  whole(path: string): PortableScript {
    return this.convert({ path, isText: false, sources: [path], stale: [] });
  }

  private convert(stored: StoredScript): PortableScript {
    const module = this.listed(stored.path);
    const isVerbatim = stored.isText && module !== null;
    const mapped = stored.sources.map((source) => source && this.listed(source));
    // A map that does not lead back to the module that was compiled says nothing about it.
    const isAstray = module !== null && !stored.bundled && !mapped.includes(module);
    const stale = isVerbatim ? [] : stored.stale.flatMap((source) => this.listed(source) ?? []);
    const output = stored.output ?? (stored.isText && module === null ? stored.path : undefined);

    const script: Script = isVerbatim
      ? { sources: [module], verbatim: true }
      : {
          sources: isAstray ? [module, ...mapped] : mapped,
          mappings: isAstray || stale.length > 0 ? undefined : stored.mappings,
          bundled: stored.bundled || undefined,
          output: output && this.placesOf(output)[0]?.path,
        };
    const id = digestOf(script).slice(0, 16);
    this.used[id] = script;

    const unlisted = stored.sources.filter((source, index): source is string => !!source && !mapped[index]);
    // A bundle is named by its caller, who knows how it is tied to its sources.
    const reads = stored.output || stored.bundled ? unlisted : module === null ? [stored.path] : [];
    const gaps = stale.map((file): Gap => ({
      kind: 'other',
      note: `runs code built from another text of ${file}`,
    }));
    return { id, script, module: stored.path, reads, gaps };
  }

  private listed(absolute: string): string | null {
    return this.placesOf(absolute).find(({ path }) => this.tree.files.has(path))?.path ?? null;
  }
}
