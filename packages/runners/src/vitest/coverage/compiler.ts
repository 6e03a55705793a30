// Asks one project's Vite for the code of modules, as a worker would get it.
import { packageOf } from '../../record';
import { serverOf, type Project, type ViteServer } from '../task/running';
import { slashed } from './provider';

interface ModuleNode {
  readonly id: string | null;
  readonly importedModules: ReadonlySet<ModuleNode>;
}

interface ModuleGraph {
  getModuleById(id: string): ModuleNode | undefined;
}

type Compiled = Promise<{ readonly code?: string } | null>;

/** Vitest 1 to 3 compile through this. Their V8 provider treats a file differently once it is in these caches. */
interface ViteNode {
  fetchModule(id: string, mode: string): Compiled;
  readonly fetchCache: Map<string, unknown>;
  readonly fetchCaches: Readonly<Record<string, Map<string, unknown> | undefined>>;
}

interface Environment {
  transformRequest(id: string): Compiled;
  readonly moduleGraph: ModuleGraph;
}

/** By the name of an environment. */
export type Compilers = (environment: string) => Compiler;

/** The result outlasts the project, whose server Vitest takes away as it closes. */
export function compilersOf(project: Project): Compilers {
  const server = serverOf(project);
  const viteNode = project.vitenode as ViteNode | undefined;
  return (environment) => new Compiler(server, viteNode, environment);
}

export class Compiler {
  private readonly environment: Environment | undefined;
  private readonly graph: ModuleGraph | undefined;
  /** The modules that no one had asked for before. */
  private readonly fetched = new Set<string>();

  constructor(
    server: ViteServer | undefined,
    private readonly viteNode: ViteNode | undefined,
    private readonly name: string,
  ) {
    this.environment = this.viteNode ? undefined : Reflect.get(Object(server), 'environments')?.[name];
    this.graph = this.environment?.moduleGraph ?? (server?.moduleGraph as ModuleGraph | undefined);
  }

  /** Undefined for a module that is gone, does not compile, or is left to Node. */
  async codeOf(given: string): Promise<string | undefined> {
    const id = slashed(given);
    if (this.viteNode && !this.viteNode.fetchCache.has(id)) this.fetched.add(id);
    const compiled = this.viteNode?.fetchModule(id, this.name) ?? this.environment?.transformRequest(id);
    return (await compiled?.catch(() => undefined))?.code;
  }

  /** Takes back the asking, for all modules but these. No worker may have started. */
  forgetAllBut(ids: ReadonlySet<string>): void {
    for (const id of [...this.fetched].filter((other) => !ids.has(other))) {
      this.viteNode?.fetchCache.delete(id);
      this.viteNode?.fetchCaches[this.name]?.delete(id);
    }
  }

  /** The workspace's modules that one imports, as far as it has been compiled. Undefined if Vite does not know it. */
  importsOf(id: string): string[] | undefined {
    const node = this.graph?.getModuleById(slashed(id));
    return (
      node && [...node.importedModules].flatMap((other) => (other.id && !packageOf(other.id) ? other.id : []))
    );
  }
}
