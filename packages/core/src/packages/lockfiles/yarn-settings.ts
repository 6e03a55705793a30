import { parseSyml } from '@yarnpkg/parsers';
import { nameIn } from '../lock';

type Ranges = Readonly<Record<string, string>>;

export interface Extension {
  readonly dependencies?: Ranges;
  readonly peerDependencies?: Ranges;
  readonly peerDependenciesMeta?: object;
}

interface YarnRc {
  readonly catalog?: Ranges;
  readonly catalogs?: Readonly<Record<string, Ranges | undefined>>;
  readonly packageExtensions?: Readonly<Record<string, Extension | undefined>>;
}

/** What `.yarnrc.yml` adds to the lockfile, which keeps each package's dependencies as its author wrote them. */
export interface YarnSettings {
  /** The range that `catalog:` or `catalog:name` stands for. Any other is returned as it is. */
  rangeOf(name: string, range: string): string;
  /** The extensions for any version of a package. One that is for another version can only widen the selection. */
  extensionsOf(name: string): Extension[];
}

export function readYarnSettings(text = ''): YarnSettings {
  const { catalog, catalogs, packageExtensions } = parseSyml(text) as YarnRc;
  const extensions = Object.entries(packageExtensions ?? {});
  return {
    rangeOf(name, range) {
      if (!range.startsWith('catalog:')) return range;
      const catalogName = range.slice('catalog:'.length);
      return (catalogName ? catalogs?.[catalogName] : catalog)?.[name] ?? range;
    },
    extensionsOf: (name) =>
      extensions.flatMap(([descriptor, extension]) =>
        extension && nameIn(descriptor) === name ? [extension] : [],
      ),
  };
}
