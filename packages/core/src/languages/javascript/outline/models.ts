import { pathOf, unwrapped } from './names';
import type { Recogniser } from './places';

/** TypeORM, MikroORM, sequelize-typescript, and NestJS's Mongoose and GraphQL. */
const DECORATOR = /^(Entity|ViewEntity|Embeddable|Table|Schema|ObjectType|InputType)$/;
const BASE_CLASS = /(^|\.)(Model|BaseEntity)$/;
/** Validation libraries, then Mongoose, Sequelize, TypeORM and Drizzle. */
const FACTORY = [
  /^(z|zod|v|yup|Yup|Joi|joi|Type)\.(object|strictObject|looseObject|Object|discriminatedUnion|union|enum|record|array)\b/,
  /[sS]chema\.(extend|merge|pick|omit|partial)\b/,
  /^(mongoose\.)?Schema$|^mongoose\.model$|^SchemaFactory\.createForClass$/,
  /^(sequelize|db)\.define$|^EntitySchema$|^(pg|mysql|sqlite)Table$/,
];

/** Models and schemas. The signature names what makes it one. */
export const models: Recogniser = ({ node, inFunction }) => {
  if (node.type === 'ClassDeclaration') {
    const decorator = node.decorators
      .map(({ expression }) => pathOf(expression) ?? '')
      .find((name) => DECORATOR.test(name));
    const base = (node.superClass && pathOf(node.superClass)) ?? '';
    const signature = decorator ? `@${decorator}` : BASE_CLASS.test(base) && `extends ${base}`;
    return signature ? [{ kind: 'model', name: node.id?.name ?? 'default', signature }] : [];
  }
  if (node.type !== 'VariableDeclarator' || node.id.type !== 'Identifier' || !node.init) return [];
  const call = unwrapped(node.init);
  if (call.type !== 'CallExpression' && call.type !== 'NewExpression') return [];
  const factory = pathOf(call) ?? '';
  // Mongoose's `model` takes a name and a schema. Angular's takes neither at the top of a file.
  const isModel = FACTORY.some((pattern) => pattern.test(factory)) || (factory === 'model' && !inFunction);
  return isModel && !/\.(safeP|p)arse(Async)?$|\.validate\w*$/.test(factory)
    ? [{ kind: 'model', name: node.id.name, signature: factory }]
    : [];
};
