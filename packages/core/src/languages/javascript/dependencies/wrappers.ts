import type { Binding } from '../exports/program';
import { CALLEE, type LoadCall, type Loading, type Target, TRACKED_ARGUMENTS } from '../facts/model';
import type { View } from './view';

const table = (from: string, names: string): string[] => names.split(' ').map((name) => `${from}#${name}`);

/** Library functions that store the functions and classes that they are given, and call them only later. */
const WRAPPERS: ReadonlySet<string> = new Set([
  ...table('@angular/core', 'Component Directive Pipe Injectable NgModule InjectionToken forwardRef'),
  ...table(
    '@angular/core',
    'Input Output HostBinding HostListener Inject Optional Self SkipSelf Host Attribute',
  ),
  ...table('@angular/core', 'ViewChild ViewChildren ContentChild ContentChildren'),
  ...table(
    '@nestjs/common',
    'Injectable Inject Optional Module Global Controller Catch Body Param Query Req Res',
  ),
  ...table('@nestjs/common', 'Get Post Put Patch Delete HttpCode'),
  ...table('react', 'memo forwardRef lazy createContext'),
  ...table('preact', 'createContext'),
  ...table('preact/compat', 'memo forwardRef lazy'),
  ...table('solid-js', 'lazy createContext'),
  ...table('vue', 'defineComponent defineAsyncComponent'),
  ...table('node:util', 'promisify deprecate'),
  ...table('util', 'promisify deprecate'),
]);

/** How deep a wrapper is followed into the wrappers that it calls. */
const MAX_WRAPPERS = 2;
/** Values can be made from each other in a cycle, so the search for what made one stops at this depth. */
const MAX_MAKERS = 8;

const RUNS_SCHEMA =
  /[pP]arse|code|^spa$|validate|JSONSchema|^is[A-Z]|apply|implement|^[_~]|^def$|unwrap|[cC]onfig|^set/;
/** A chain may leave the schema for the data that it holds, as `schema.options.map(…)` does. */
const CALLS_BACK = /^(map|flatMap|forEach|filter|reduce|find|some$|every|sort|toSorted|replace)/;

/** The library export that a name stands for, as `package#export`. */
export function libraryExport(view: View, file: string, target: Target): string | undefined {
  const [binding, other] = view.program.bind(file, target);
  if (binding?.kind !== 'external' || other || !('name' in binding.resolution)) return undefined;
  const { specifier, path } = binding;
  // `React.memo` on the default export is the same function as the named export `memo`.
  const names = path[0] === 'default' && path.length > 1 ? path.slice(1) : path;
  return `${specifier}#${names.join('.')}`;
}

/** Whether a call at load time is known to leave an argument's functions uncalled, and only in its result. */
export function defers(view: View, file: string, call: LoadCall, index: number, depth = 0): boolean {
  const { callee, form } = call;
  if (buildsSchema(view, file, call)) return true;
  if (!callee || form === 'chained') return false;
  const name = libraryExport(view, file, callee);
  // `promisify(f)()` calls `f`, while the second call of a decorator only gives it the class.
  const runsResult = index === CALLEE && !call.decorator;
  if (name) return (WRAPPERS.has(name) && !runsResult) || view.options.deferringWrappers.includes(name);
  const [binding, other] = view.program.bind(file, callee);
  if (binding?.kind !== 'unit' || other || binding.path.length > 0) return false;
  const { unit } = binding;
  if (view.options.deferringWrappers.includes(`${binding.file}#${unit.name}`)) return true;
  const keptArguments = form === 'direct' ? unit.keeps : unit.resultKeeps;
  if (keptArguments?.includes(index)) return true;
  if (form !== 'direct' || !unit.result?.holds?.includes(index) || depth >= MAX_WRAPPERS) return false;
  // The argument only goes into the calls that make the result, so each of those has to defer all that it is given.
  return (unit.result.calls ?? []).every((inner) => {
    const indexes = [...Array(TRACKED_ARGUMENTS).keys(), ...(inner.form === 'direct' ? [] : [CALLEE])];
    return indexes.every((each) => defers(view, binding.file, inner, each, depth + 1));
  });
}

/** Whether a call only builds a Zod schema, from `z` or from another schema. Its functions run when it parses. */
export function buildsSchema(view: View, file: string, call: LoadCall, depth = 0): boolean {
  const { callee = call.annotated, form, methods = [] } = call;
  if (!callee || form === 'curried' || depth >= MAX_MAKERS) return false;
  const [binding, other] = view.program.bind(file, callee);
  if (other || (binding?.kind !== 'external' && binding?.kind !== 'unit')) return false;
  if ([...binding.path, ...methods].some(usesSchema)) return false;
  if (binding.kind === 'external') return /^zod(\/|$)/.test(binding.specifier);
  // The call of the function that starts a chain is judged on its own.
  if (binding.unit.kind === 'function') return form === 'chained' && returnsSchema(view, binding, depth);
  return isSchema(view, binding.file, binding.unit.loading, depth + 1);
}

/** Whether a method does more with a schema than to build another. */
export function usesSchema(method: string): boolean {
  return RUNS_SCHEMA.test(method) || CALLS_BACK.test(method);
}

/** Whether a target is `schema.shape`, which gives the schemas of an object's properties and runs none of them. */
export function readsShape(view: View, file: string, target: Target): boolean {
  const [binding, other] = view.program.bind(file, target);
  if (other || binding?.kind !== 'unit' || binding.path[0] !== 'shape') return false;
  return binding.path.length <= 2 && isSchema(view, binding.file, binding.unit.loading, 0);
}

function isSchema(view: View, file: string, value: Loading | undefined, depth: number): boolean {
  const maker = value?.isCall && depth < MAX_MAKERS ? value.calls?.at(-1) : undefined;
  if (!maker) return false;
  if (buildsSchema(view, file, maker, depth)) return true;
  if (!maker.callee || maker.form !== 'direct') return false;
  const [binding, other] = view.program.bind(file, maker.callee);
  return !other && binding?.kind === 'unit' && returnsSchema(view, binding, depth);
}

function returnsSchema(
  view: View,
  { file, unit, path }: Extract<Binding, { kind: 'unit' }>,
  depth: number,
): boolean {
  return path.length === 0 && isSchema(view, file, unit.result, depth + 1);
}

/** Whether a name is a library's, or a value that a library made. Without a name, it is a global. */
export function isLibrary(view: View, file: string, target: Target | undefined, depth = 0): boolean {
  if (!target || depth > MAX_MAKERS) return true;
  return view.program.bind(file, target).some((binding) => {
    if (binding.kind === 'external') {
      return !('name' in binding.resolution && view.runnerPackages.has(binding.resolution.name));
    }
    if (binding.kind !== 'unit') return binding.kind === 'opaque';
    const { kind, loading } = binding.unit;
    const maker = kind === 'variable' ? loading?.calls?.at(-1) : undefined;
    return maker !== undefined && isLibrary(view, binding.file, maker.callee, depth + 1);
  });
}
