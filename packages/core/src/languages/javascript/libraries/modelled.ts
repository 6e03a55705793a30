import { type Abilities, HARMLESS } from './abilities';

/** What a runner and its environments read is known from the runner's config. */
const RUNNER =
  /^(jest|expect|vitest|@jest\/.+|@vitest\/.+|jest-(environment-.+|preset-angular|mock|matcher-utils|diff|util|message-util|snapshot)|ts-jest|jsdom|happy-dom|@happy-dom\/.+|nx-impact)$/;
/** These touch the disk only to write a log, or to quote a line of source in the message of an error. */
const QUOTES_SOURCE = /^(@testing-library\/dom|debug|source-map-support|@cspotcode\/source-map-support)$/;
/**
 * Frameworks that use the disk for their settings and for the paths that they are given, and that never look for the
 * workspace's modules. Schematics change a tree in memory.
 */
const READS_ONLY_DATA =
  /^(dotenv(-expand)?|@nestjs\/(common|core|testing|config)|@prisma\/client|@angular-devkit\/schematics|@schematics\/angular|ng-morph)$/;

/** What is known of a package without reading its code, which would make it look able to do more. */
export function modelledAbilities(name: string): Abilities | undefined {
  if (RUNNER.test(name) || QUOTES_SOURCE.test(name)) return HARMLESS;
  if (!READS_ONLY_DATA.test(name)) return undefined;
  return {
    ...HARMLESS,
    files: 'data',
    evidence: `${name} reads data`,
    connects: name.startsWith('@nestjs'),
    names: ['*'],
  };
}
