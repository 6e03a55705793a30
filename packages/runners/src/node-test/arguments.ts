import { posix } from 'node:path';
import type { Command } from '../command/commands';

export interface NodeTestArguments {
  /** The values of the flags with one of these names. A flag without a value gives an empty text. */
  valuesOf(name: RegExp): string[];
  /** The files, folders and globs after the flags. */
  readonly paths: readonly string[];
  /** The first flag whose effect on the tests is not known. */
  readonly unknown: string | undefined;
}

const kinds = (...names: string[]) => new RegExp(`^(${names.join('|')})$`);

const TAKES_VALUE = kinds(
  '-r|-C|--(require|import|(experimental-)?loader|conditions|env-file(-if-exists)?|tsconfig|disable-warning)',
  '--(max-old-space-size|stack-trace-limit|unhandled-rejections)',
  '--(experimental-)?test-(concurrency|timeout|(name|skip)-pattern|reporter(-destination)?|isolation|global-setup)',
  '--test-coverage-(include|exclude|lines|branches|functions)',
);
const SWITCHES = kinds(
  '--test(-only|-force-exit)?|--experimental-test-(coverage|snapshots|module-mocks)',
  '--(no-)?(warnings|deprecation|enable-source-maps|expose-gc|cache)|--(trace|throw)-(warnings|deprecation|uncaught)',
  '--(no-)?(experimental-)?(strip-types|transform-types|vm-modules|require-module|detect-module|sqlite|websocket)',
);

/** Whether the command starts Node's own test runner, directly or through tsx. */
export function isNodeTest({ program, args }: Command): boolean {
  return (
    ['node', 'tsx'].includes(posix.basename(program, '.exe')) &&
    parseArguments(args).valuesOf(/^--test$/).length > 0
  );
}

/** Node reads no flag after the first path. */
export function parseArguments(args: readonly string[]): NodeTestArguments {
  const flags: { name: string; value: string }[] = [];
  const rest = [...args];
  for (let word = rest[0]; word?.startsWith('-'); word = rest[0]) {
    rest.shift();
    const [, written = word, attached] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    const name = written.replaceAll('_', '-');
    flags.push({ name, value: attached ?? (TAKES_VALUE.test(name) ? rest.shift() : undefined) ?? '' });
  }
  const unknown = flags.find(({ name }) => !TAKES_VALUE.test(name) && !SWITCHES.test(name))?.name;
  return {
    valuesOf: (wanted) => flags.filter(({ name }) => wanted.test(name)).map(({ value }) => value),
    paths: rest,
    unknown: unknown ?? rest.find((word) => word.startsWith('-')),
  };
}
