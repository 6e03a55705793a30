// The entry of the child process that asks the workspace's own TypeScript what functions take.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { serve } from '@nx-impact/core/child';
import { attempt } from '@nx-impact/core/model';
import type TypeScript from 'typescript';
import { checksForNull, configOf, readConfig } from './config';
import type { TypesAnswer, TypesRequest } from './protocol';
import { signatureOf } from './signature';

const root = process.cwd();
/** Most files are the same in both revisions, and parsing them is most of the work. */
const parsed = new Map<string, TypeScript.SourceFile>();

serve<TypesRequest, TypesAnswer>(async ({ functions }) => {
  const ts: typeof TypeScript = createRequire(join(root, 'index.js'))('typescript');
  const paths = functions.map(({ file }) => join(root, file));
  const programs = new Map<string | undefined, TypeScript.Program>();
  return functions.map(({ end }, index) => {
    const path = paths[index] ?? '';
    const config = configOf(ts, path);
    const program =
      programs.get(config) ??
      createProgram(
        ts,
        config,
        paths.filter((other) => configOf(ts, other) === config),
      );
    programs.set(config, program);
    const source = program.getSourceFile(path);
    const node = source && functionEndingAt(ts, source, end);
    const signature = node && attempt(() => signatureOf(ts, program.getTypeChecker(), node, root));
    return signature ? { ...signature, admitsNull: !checksForNull(ts, path) } : null;
  });
});

function createProgram(
  ts: typeof TypeScript,
  config: string | undefined,
  files: readonly string[],
): TypeScript.Program {
  const own = readConfig(ts, config)?.options;
  // Without these settings `null` would vanish from unions, and a type such as `Map` might be unknown.
  const options: TypeScript.CompilerOptions = {
    ...own,
    ...(own?.moduleResolution === undefined &&
      own?.module === undefined && {
        module: ts.ModuleKind.ESNext,
        moduleResolution: ts.ModuleResolutionKind.Bundler,
      }),
    ...{
      strictNullChecks: true,
      allowJs: true,
      noEmit: true,
      types: [],
      target: ts.ScriptTarget.ESNext,
      lib: undefined,
    },
  };
  const host = ts.createCompilerHost(options);
  host.getSourceFile = (path, version) => {
    const text = host.readFile(path);
    if (text === undefined) return undefined;
    const key = `${path}\0${typeof version === 'object' ? version.impliedNodeFormat : ''}`;
    if (parsed.get(key)?.text !== text) parsed.set(key, ts.createSourceFile(path, text, version, true));
    return parsed.get(key);
  };
  return ts.createProgram(files, options, host);
}

function functionEndingAt(
  ts: typeof TypeScript,
  source: TypeScript.SourceFile,
  [line, column]: readonly [number, number],
): TypeScript.SignatureDeclaration | undefined {
  const before = source.text.split('\n').slice(0, line - 1);
  const offset = before.reduce((sum, text) => sum + text.length + 1, column);
  const search = (node: TypeScript.Node): TypeScript.SignatureDeclaration | undefined => {
    if (node.pos > offset || node.end < offset) return undefined;
    return node.end === offset && ts.isFunctionLike(node) ? node : ts.forEachChild(node, search);
  };
  return search(source);
}
