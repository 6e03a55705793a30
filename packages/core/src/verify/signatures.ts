import { literal, mapShape, record, tuple, union, type Shape } from './inputs/shape';
import type { Definition, Signature, Survey } from './model';

const UNTYPED: Shape = { is: 'untyped' };

/** The signature of a function that no type checker has described. */
export function untypedSignature(file: string, definition: Definition, survey: Survey): Signature {
  const argumentsOf = (each: Definition | undefined) => ({
    args: tuple((each?.parameters ?? []).map(() => UNTYPED)),
  });
  const owner = ownerOf(definition);
  if (!owner) return { input: record(argumentsOf(definition)), methods: {}, classes: {}, isLoose: true };
  const receiver = { ...record(argumentsOf(sibling(definition, 'constructor', survey)), 'new'), name: owner };
  return {
    input: record({ receiver, ...argumentsOf(definition) }),
    methods: {},
    classes: { [owner]: file },
    isLoose: true,
  };
}

/**
 * Fills in what the code suggests for parameters without a type. The receiver may get a few calls of the methods that
 * `prepares` allows, so that it is not always fresh from its constructor.
 */
export function completeSignature(
  signature: Signature,
  definition: Definition,
  survey: Survey,
  prepares: (method: Definition) => boolean,
): Signature {
  const calls = Object.entries(signature.methods).flatMap(([name, input]) => {
    const method = sibling(definition, name, survey);
    return method && prepares(method) ? tuple([literal(name), withGuesses(input, method)]) : [];
  });
  const withReceiver = (input: Shape): Shape => {
    if (input.is === 'union') return union(input.options.map(withReceiver));
    const created = input.is === 'fields' ? input.fields['receiver'] : undefined;
    if (input.is !== 'fields' || !created) return input;
    const receiver = withGuesses(created, sibling(definition, 'constructor', survey));
    if (receiver.is !== 'fields' || receiver.kind !== 'new' || calls.length === 0)
      return { ...input, fields: { ...input.fields, receiver } };
    const fields = { ...receiver.fields, calls: { is: 'list', kind: 'array', item: union(calls) } as const };
    return {
      ...input,
      fields: {
        ...input.fields,
        receiver: { ...receiver, fields, optional: [...receiver.optional, 'calls'] },
      },
    };
  };
  const input = withReceiver(withGuesses(signature.input, definition));
  let { isLoose } = signature;
  mapShape(input, (part) => ((isLoose ||= part.is === 'untyped'), part));
  return { ...signature, input, isLoose };
}

/** The inputs that only call the function, and leave its result alone. */
export function withoutSequel(input: Shape): Shape {
  if (input.is === 'union') return union(input.options.map(withoutSequel));
  if (input.is !== 'fields') return input;
  const fields = Object.entries(input.fields).filter(([name]) => name !== 'sequel');
  return {
    ...input,
    fields: Object.fromEntries(fields),
    optional: input.optional.filter((name) => name !== 'sequel'),
  };
}

export function hasSequel(input: Shape): boolean {
  return input.is === 'union'
    ? input.options.some(hasSequel)
    : input.is === 'fields' && 'sequel' in input.fields;
}

function withGuesses(input: Shape, definition: Definition | undefined): Shape {
  const args = input.is === 'fields' ? input.fields['args'] : undefined;
  if (input.is !== 'fields' || args?.is !== 'tuple') return input;
  const items = args.items.map((item, index) =>
    item.is === 'untyped' ? { ...item, guess: definition?.guesses?.[index] } : item,
  );
  return { ...input, fields: { ...input.fields, args: { ...args, items } } };
}

function ownerOf({ role, isStatic, path }: Definition): string | undefined {
  return /^(method|getter|setter)$/.test(role) && !isStatic ? path.at(-2) : undefined;
}

function sibling({ path }: Definition, key: string, { definitions }: Survey): Definition | undefined {
  const owner = path.slice(0, -1).join('.');
  const isWanted = (each: Definition) =>
    key === 'constructor' ? each.role === key : each.path.at(-1) === key;
  return definitions.find((each) => each.path.slice(0, -1).join('.') === owner && isWanted(each));
}
