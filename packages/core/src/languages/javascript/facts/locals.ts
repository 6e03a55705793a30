import type { Node } from 'oxc-parser';
import { type File, target } from './file';
import type { Target } from './model';
import type { Local, Scope } from './scope';
import { chainOf } from './syntax';
import { namesOf } from './type-references';

const SCHEMA_TYPE = /^(Any)?Zod(?!.*(Error|Issue|Result))/;

/** The local variable that `a.b.c` starts at. */
export function localAt(node: Node, scope: Scope | undefined): Local | undefined {
  const { root } = chainOf(node);
  return root.type === 'Identifier' ? scope?.find(root.name) : undefined;
}

/** The top-level name in a variable's annotation, if that may say that it holds a schema: `ZodType` or `typeof name`. */
export function annotatedTarget(file: File, { annotation, scope }: Local): Target | undefined {
  const type = annotation?.type === 'TSTypeAnnotation' ? annotation.typeAnnotation : undefined;
  const written =
    type?.type === 'TSTypeQuery' ? type.exprName : type?.type === 'TSTypeReference' && type.typeName;
  const [name, ...path] = written ? namesOf(written) : [];
  // Any other type, such as `z.infer<…>` or an alias with the name of its schema, describes data.
  if (type?.type === 'TSTypeReference' && !SCHEMA_TYPE.test(path.at(-1) ?? name ?? '')) return undefined;
  return name && file.has(name) && !scope.find(name) ? target(name, path) : undefined;
}
