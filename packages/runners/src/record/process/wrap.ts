/* eslint-disable @typescript-eslint/no-explicit-any -- The hooks stand in for functions of every signature. */
export type Call = (...args: any[]) => any;

/** `call` runs the original with the arguments that it is given. */
type Around = (call: Call, args: any[], self: any) => unknown;

/** Puts `around` in the place of a method, which keeps its name, its length and its properties. */
export function wrap(owner: object, name: string, around: Around): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const apply = (target: Call, self: unknown, args: unknown[]) => {
    try {
      return around((...given) => Reflect.apply(target, self, given), args, self);
    } catch (error) {
      throw withoutOwnFrames(error);
    }
  };
  Reflect.set(owner, name, new Proxy(original as Call, { apply }));
}

/** A test may print an error, and its output must be the same as without the recorder. */
export function withoutOwnFrames(error: unknown): unknown {
  const stack: unknown = error && Reflect.get(Object(error), 'stack');
  if (typeof stack !== 'string') return error;
  const lines = stack.split('\n').filter((line) => !line.includes(`${__filename}:`));
  Reflect.set(Object(error), 'stack', lines.join('\n').replace(/\bat Proxy\./g, 'at '));
  return error;
}
