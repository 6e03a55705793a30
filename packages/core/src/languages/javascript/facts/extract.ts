import type { Node } from 'oxc-parser';
import { countBelow } from '../../../model/sorted';
import { asComponent, textDigest } from './component';
import { constEnumsOf } from './const-enums';
import { collectDeclarations } from './declarations';
import { File } from './file';
import { fingerprint } from './fingerprint';
import { declareHoisted } from './hoisted';
import { importDetails } from './import-details';
import { describeLoading } from './loading';
import type { ModuleFacts, Unit } from './model';
import { bareSyntaxOf, moduleSystemOf } from './module-system';
import { parse } from './parse';
import { positionsIn } from './position';
import { markSureLoads } from './sure-loads';
import { doubtfulTypeSyntaxOf } from './type-syntax';
import { describeUnit } from './units';

const OBEYED_AT_RUN_TIME = /@(jest-|vitest-|jsx|flow\b|refresh\b)/;
const OBEYED_BY_CHECKER = /@ts-|^\/\s*<reference/;
const JSX_FACTORIES = ['React', 'h', 'Fragment', 'createElement', 'jsx', 'preact'];

export function extract(extension: string, text: string): ModuleFacts {
  const file = new File(parse(extension, text));
  const { program, comments, complaints, typeScript, instanceScripts, locate } = file.source;
  collectDeclarations(file);
  declareHoisted(file, text);
  const pragmas = comments.map(({ value }) => value).filter((value) => OBEYED_AT_RUN_TIME.test(value));
  findJsxFactories(file, text, pragmas.join('\n'));

  const exported = new Set([...file.exports.values()].map(({ to }) => to));
  const effectsBefore = effectCounter(file);
  const positionOf = positionsIn(file, text, effectsBefore);
  const declared = [...file.declarations.values()].map((declaration) =>
    describeUnit(file, declaration, exported.has(declaration.name), positionOf),
  );
  const units = instanceScripts ? asComponent(file, text, declared) : declared;
  markLoadedImports(file, units);
  markSureLoads(file, text);

  const prologue = program.body.filter((node) => 'directive' in node && node.directive);
  const directives = [
    ...prologue,
    ...complaints,
    ...file.invalidPatterns,
    ...pragmas.map(textDigest),
    ...moduleSystemOf(file),
  ];
  // The checker reads JSDoc in JavaScript, and applies `@ts-expect-error` to the line after it.
  const checked = comments
    .filter(({ value }) => !typeScript || OBEYED_BY_CHECKER.test(value))
    .map(({ start, end }) => (text.slice(start, end) + lineAfter(text, end)).replaceAll('\r', ''));
  const isModule = file.commonJs || program.body.some((node) => /^(Import|Export|TSImport)/.test(node.type));
  const constEnums = constEnumsOf(program, isModule);
  const details = importDetails(file);
  const bareSyntax = bareSyntaxOf(file);
  const typeSyntax = new Set<string>();
  const typed = fingerprint([program, ...checked], 'typed', {
    onNode(node) {
      const syntax = doubtfulTypeSyntaxOf(node);
      if (syntax) typeSyntax.add(syntax);
    },
  });
  return {
    requests: file.requests.map((request, index) => {
      const after = request.loads === 'lazily' ? 0 : effectsBefore(file.requestOffsets[index] ?? 0);
      return after > 0 ? { ...request, after } : request;
    }),
    imports: [...file.imports],
    exports: [...file.exports],
    stars: file.stars,
    units,
    lines: locate(text.length)[0],
    // A template that does not compile fails whoever loads it.
    directives: instanceScripts
      ? textDigest(text)
      : directives.length > 0
        ? fingerprint(directives, 'typed')
        : '',
    typed: instanceScripts ? textDigest(text) : typed,
    ...(typeSyntax.size > 0 && { typeSyntax: [...typeSyntax] }),
    ...(file.commonJs && { commonJs: true }),
    ...(bareSyntax && { bareSyntax }),
    ...(details && { importDetails: details }),
    ...(constEnums && { constEnums }),
    ...(file.jsx && { jsx: true }),
    ...((file.ambient || (typeScript && !isModule && units.some(({ kind }) => kind === 'type'))) && {
      ambient: true,
    }),
  };
}

/** The text from an offset to the end of the first line that is not blank, however lines end. */
function lineAfter(text: string, offset: number): string {
  const line = /\s*.*/y;
  line.lastIndex = offset;
  return line.exec(text)?.[0] ?? '';
}

/** A compiler's settings can name any factory, so an import that is written only once may be one. */
function findJsxFactories(file: File, text: string, pragmas: string): void {
  if (!/<\/|\/>/.test(text)) return;
  const counts = new Map<string, number>();
  for (const [word] of text.matchAll(/[\w$]+/g)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const named = [...pragmas.matchAll(/@jsx(?:Frag)?\s+([\w$]+)/g)].map(([, name = '']) => name);
  const unused = [...file.imports.keys()].filter((name) => counts.get(name) === 1);
  for (const name of [...JSX_FACTORIES, ...named, ...unused]) if (file.has(name)) file.jsxFactories.add(name);

  const runtime = /@jsxImportSource\s+([^\s*]+)/.exec(pragmas)?.[1];
  if (!runtime) return;
  const to = file.request(file.source.program, {
    specifier: `${runtime}/jsx-runtime`,
    style: 'import',
    loads: 'always',
  });
  file.imports.set('jsx-runtime', { to });
  file.jsxFactories.add('jsx-runtime');
}

/** Counts the effects that end before an offset. */
function effectCounter(file: File): (offset: number) => number {
  const effects: Node[] = [...file.declarations.values()]
    .filter((declaration) => !declaration.partOf && describeLoading(file, declaration)?.runs)
    .flatMap(({ nodes }) => nodes);
  const ends = effects.map(({ end }) => end).sort((a, b) => a - b);
  return (offset) => countBelow(ends, offset + 1);
}

/** TypeScript drops an import unless one of its names is used as a value. */
function markLoadedImports(file: File, units: readonly Unit[]): void {
  const mark = (name: string | number, loads: 'always' | 'if-metadata'): void => {
    const imported = typeof name === 'string' ? file.imports.get(name) : undefined;
    const to = imported?.form === 'type' ? undefined : imported?.to;
    const request = typeof to === 'number' ? file.requests[to] : undefined;
    if (request?.loads === 'if-kept' || request?.loads === 'if-metadata') request.loads = loads;
  };
  for (const { to, use } of units
    .flatMap((unit) => [unit, ...(unit.members ?? [])])
    .flatMap((unit) => unit.references)) {
    if (use !== 'type' && use !== 'implements') mark(to, use === 'metadata' ? 'if-metadata' : 'always');
  }
  for (const { to, form } of file.exports.values()) if (form !== 'type') mark(to, 'always');
  for (const request of file.source.typeScript ? [] : file.requests) {
    if (request.loads === 'if-kept') request.loads = 'unless-dropped';
  }
}
