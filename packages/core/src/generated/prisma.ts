import { posix } from 'node:path';
import type { Difference } from '../model/packages';
import type { Snapshot } from '../model/snapshot';
import { changedKeys } from '../select/json-changes';
import {
  type GeneratorRequest,
  packageAt,
  packagePathsIn,
  type Regeneration,
  strayPackages,
} from './generator';
import { readCommand } from './script';

interface Schema {
  readonly file: string;
  readonly hasDatasource: boolean;
  readonly generators: readonly { readonly provider: string; readonly output: string | undefined }[];
}

const CONFIG = /(^|\/)(prisma\.config|\.config\/prisma)\.[cm]?[jt]s$/;
/** Without an `output`, the client is written to the second of these, and the first passes it on. */
const DEFAULT_CLIENT = ['@prisma/client', '.prisma'];

/** Prisma generates as its client is installed, so its schemas count whether or not a script names them. */
export async function prismaRegenerations(request: GeneratorRequest): Promise<Regeneration[]> {
  const { base, head, changes } = request.comparison;
  const changedSchemas = changes.map(({ path }) => path).filter((path) => path.endsWith('.prisma'));
  const schemas = [head, ...(changedSchemas.length > 0 ? [base] : [])].flatMap(schemasIn);
  if (schemas.length === 0) return [];
  const regenerations = changedSchemas.map((file) =>
    regenerate(
      schemasWith(file, schemas),
      { file, note: 'changed, and Prisma generates code from it' },
      head,
    ),
  );
  const shared = await changedSetting(request, schemas);
  return shared ? [...regenerations, regenerate(schemas, shared, head)] : regenerations;
}

function schemasIn(snapshot: Snapshot): Schema[] {
  const files = [...snapshot.files.keys()].filter((path) => path.endsWith('.prisma'));
  return [...snapshot.readAll(files)].map(([file, source]) => {
    const text = source.replace(/^\s*\/\/.*/gm, '');
    const blocks = text.match(/^\s*generator\s+\S+\s*\{[^}]*/gm) ?? [];
    const generators = blocks.map((block) => ({
      provider: /\bprovider\s*=\s*"([^"]*)"/.exec(block)?.[1] ?? '',
      // An output that comes from a variable may be anywhere.
      output: /\boutput\s*=\s*env\(/.test(block) ? '/' : /\boutput\s*=\s*"([^"]*)"/.exec(block)?.[1],
    }));
    return { file, generators, hasDatasource: /^\s*datasource\s/m.test(text) };
  });
}

/** The files that make one schema with this one. A schema of many files is a folder with one datasource. */
function schemasWith(file: string, schemas: readonly Schema[]): Schema[] {
  const isMain = schemas.some((schema) => schema.file === file && schema.hasDatasource);
  const candidates = schemas.filter((schema) => schema.file === file || !isMain || !schema.hasDatasource);
  for (let folder = posix.dirname(file); folder !== '.'; folder = posix.dirname(folder)) {
    const below = candidates.filter((schema) => schema.file.startsWith(`${folder}/`));
    if (below.some(({ generators }) => generators.length > 0)) return below;
  }
  return candidates;
}

/** A change besides the schemas: to Prisma's config, a typed query, or a generator and what it imports. */
async function changedSetting(
  { comparison, workspace, locked }: GeneratorRequest,
  schemas: readonly Schema[],
): Promise<Difference | undefined> {
  const { head, changes } = comparison;
  const providers = schemas.flatMap(({ generators }) => generators.map(({ provider }) => provider));
  const configs = [...head.files.keys()].filter((path) => CONFIG.test(path));
  const { files } = await readCommand(head, workspace, [...configs, ...providers].join(' '), '.');
  const isSetting = (path: string): boolean => {
    if (posix.basename(path) === 'package.json')
      return changedKeys(comparison, path)?.includes('prisma') ?? true;
    return files.has(path) || CONFIG.test(path) || /(^|\/)sql\/[^/]+\.sql$/.test(path);
  };
  const file = changes.find(({ path }) => isSetting(path))?.path;
  if (file) return { file, note: "changed, and Prisma's generators use it" };
  const upgrades = schemas.flatMap((schema) =>
    ['prisma', '@prisma/client', ...providers]
      .filter(locked.has)
      .map((name) => locked.changeOf(schema.file, name)),
  );
  return upgrades.find(Boolean);
}

function regenerate(schemas: readonly Schema[], cause: Difference, head: Snapshot): Regeneration {
  const packages: string[] = [];
  const paths: string[] = [];
  for (const { file, generators } of schemas) {
    for (const { provider, output } of generators) {
      const path = output === undefined ? undefined : posix.join(file, '..', output);
      const written = path && packageAt(path);
      if (output?.startsWith('/')) paths.push('.');
      else if (written) packages.push(...(written === '.prisma' ? DEFAULT_CLIENT : [written]));
      else if (path) paths.push(path);
      if (output !== undefined && !output.startsWith('/')) continue;
      packages.push(...DEFAULT_CLIENT);
      if (provider === 'prisma-client-js') continue;
      // Each other generator has a default of its own: its package, a new one, or a folder beside the schema.
      packages.push(...[provider, ...strayPackages(head, [])], ...ownersOf(provider));
      paths.push(posix.dirname(file));
    }
  }
  const hasGenerator = schemas.some(({ generators }) => generators.length > 0);
  const outputs = schemas.flatMap(({ generators }) => generators.flatMap(({ output }) => output ?? []));
  return {
    cause,
    packages: hasGenerator ? packages : DEFAULT_CLIENT,
    paths,
    packagePaths: packagePathsIn(outputs, ''),
  };
}

/** A provider is named by its command, which may come from a scoped package, as `prisma-pothos-types` does. */
function ownersOf(provider: string): string[] {
  const parts = provider.split('-').filter((part) => part !== 'prisma');
  return parts.filter((part) => /^\w+$/.test(part) && part !== 'types').map((part) => `@${part}`);
}
