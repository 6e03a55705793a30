import type { Class, ImportDeclaration, Node } from 'oxc-parser';
import { type File, target } from './file';
import { loadTimeRequests } from './load-time-requests';
import type { ImportDetails } from './model';
import { eachChild, isDecorated, isErased, keyName } from './syntax';
import { namesOf } from './type-references';

type MetadataType = NonNullable<ImportDetails['metadata']>[number];

/** Undefined for the many files that have none of these details. */
export function importDetails(file: File): ImportDetails | undefined {
  const declarations = file.source.program.body.filter((node) => node.type === 'ImportDeclaration');
  const typeNames = declarations.flatMap(({ specifiers }) =>
    specifiers
      .filter((each) => each.type === 'ImportSpecifier' && each.importKind === 'type')
      .map(({ local }) => local.name),
  );
  const all: Required<ImportDetails> = {
    evaluated: loadTimeRequests(file),
    data: declarations.filter(asksForData).map(({ source }) => file.requestOffsets.indexOf(source.start)),
    typeNames,
    metadata: metadataTypes(file).filter(({ to }) => !typeNames.includes(String(to))),
  };
  const present = Object.entries(all).filter(([, list]) => list.length > 0);
  return present.length > 0 ? Object.fromEntries(present) : undefined;
}

/** `with { type: 'text' }` and Angular's `with { loader: 'text' }` ask for a file's content. */
function asksForData({ attributes }: ImportDeclaration): boolean {
  return attributes.some(
    ({ key, value }) => keyName(key, false) === 'loader' || /^(text|bytes|file)$/.test(value.value),
  );
}

function metadataTypes(file: File): MetadataType[] {
  if (!file.requests.some(({ loads }) => loads === 'if-metadata')) return [];
  const found: MetadataType[] = [];
  const search = (node: Node): void => {
    if (isErased(node)) return;
    if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') {
      const shadowing = node.typeParameters?.params.map(({ name }) => name.name) ?? [];
      const named = recordedAnnotations(node).flatMap((annotation) => outermostName(annotation) ?? []);
      found.push(
        ...named.filter(({ to }) => file.imports.has(String(to)) && !shadowing.includes(String(to))),
      );
    }
    eachChild(node, search);
  };
  search(file.source.program);
  return found;
}

/** The annotations that the compiler records: those of decorated members, and of a decorated class's constructor. */
function recordedAnnotations(node: Class): Node[] {
  return node.body.body.flatMap((member) => {
    if (isErased(member)) return [];
    if (member.type !== 'MethodDefinition') return isDecorated(member) ? annotationOf(member) : [];
    const isRecorded = isDecorated(member) || (member.kind === 'constructor' && isDecorated(node));
    const { params, returnType } = member.value;
    if (!isRecorded) return [];
    return [...params.flatMap(annotationOf), ...(returnType ? [returnType.typeAnnotation] : [])];
  });
}

function annotationOf(node: Node): Node[] {
  if (node.type === 'TSParameterProperty') return annotationOf(node.parameter);
  if (node.type === 'AssignmentPattern') return annotationOf(node.left);
  const annotation = 'typeAnnotation' in node ? node.typeAnnotation : undefined;
  if (annotation?.type !== 'TSTypeAnnotation') return [];
  const type = annotation.typeAnnotation;
  return [node.type === 'RestElement' && type.type === 'TSArrayType' ? type.elementType : type];
}

/** `Mail[]`, `Promise<Mail>` and `Mail | Post` are recorded as built-in classes, which need no import. */
function outermostName(type: Node): MetadataType | undefined {
  if (type.type === 'TSTypeReference') {
    const [name, ...path] = namesOf(type.typeName);
    return name === undefined ? undefined : target(name, path);
  }
  if (type.type !== 'TSUnionType') return undefined;
  const [only, other] = type.types.filter((each) => !/^TS(Null|Undefined)Keyword$/.test(each.type));
  const named = only && !other ? outermostName(only) : undefined;
  return named && { ...named, nullable: true };
}
