import type { Log } from './log';

/** These modules of Node's open files by themselves. To wrap one would load it, which prints a warning. */
const READ_WITHOUT_FS = ['sqlite', 'wasi'];

/** Node loads each once, so from then on every log of the thread has the gap. */
export function noteBuiltins(log: Log, isLoaded = isInLoadList): void {
  for (const name of READ_WITHOUT_FS.filter(isLoaded)) log.gap('addon', `uses node:${name}`);
}

function isInLoadList(name: string): boolean {
  const loaded: readonly string[] | undefined = Reflect.get(process, 'moduleLoadList');
  return loaded?.includes(`NativeModule ${name}`) ?? false;
}
