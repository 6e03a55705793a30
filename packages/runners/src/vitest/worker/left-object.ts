// A global object that one file's setup has made may hand on what a test has worked out, as a cache does.
import { inspect, types } from 'node:util';
import { attempt } from '@nx-impact/core/model';
import { unobserved } from '../../record';
import type { Counted } from './modules';

const MAX_OBJECTS = 500;
/** With these options, no getter, trap or method of the user's is called. */
const CONTENTS = { depth: 3, customInspect: false, showProxy: true, maxArrayLength: null };
/** The recorder's stand-in would take this for a test's use of the text. */
const { toString } = Function.prototype;

export class LeftObject {
  private readonly first: string | undefined;

  constructor(private readonly value: object) {
    this.first = this.contents();
  }

  /** Whether it holds anything else than when the setup left it. */
  isAltered(): boolean {
    return this.contents() !== this.first;
  }

  /** Whether one of its functions may have run, which can keep anything in its closure or in a private field. */
  wasCalled(counted: readonly Counted[]): boolean {
    const texts = functionsIn(this.value).map((each) => toString.call(each));
    // V8 counts all evaluations of a module together, so only its text tells where a function came from.
    return counted.some(({ module: { code, offset }, script }) => {
      const own = texts.filter((text) => code.includes(text));
      return script.functions.some(({ ranges: [whole] }) => {
        if (!whole?.count || whole.startOffset < offset) return false;
        return own.some((text) =>
          text.includes(code.slice(whole.startOffset - offset, whole.endOffset - offset)),
        );
      });
    });
  }

  private contents(): string | undefined {
    return attempt(() => unobserved(() => inspect(this.value, CONTENTS)));
  }
}

/** Those among its properties, accessors and prototypes, nearest first. */
function functionsIn(value: object): object[] {
  const found = new Set([value]);
  for (const owner of found) {
    if (types.isProxy(owner) || found.size > MAX_OBJECTS) continue;
    const properties = Reflect.ownKeys(owner).map((key) => Reflect.getOwnPropertyDescriptor(owner, key));
    const held = properties.flatMap((property) => [property?.value, property?.get, property?.set]);
    for (const each of [...held, Reflect.getPrototypeOf(owner)]) if (Object(each) === each) found.add(each);
  }
  return [...found].filter((each) => typeof each === 'function');
}
