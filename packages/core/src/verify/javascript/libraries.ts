import { Libraries } from '../../languages/javascript/libraries/libraries';
import { openDisk } from '../../languages/javascript/resolve/disk';
import { packageRequest } from '../../languages/javascript/resolve/specifier';
import type { ResolutionSettings } from '../../model/resolution';
import type { Snapshot } from '../../model/snapshot';

const NODE: ResolutionSettings = {
  conditions: ['node'],
  importsAreRequires: false,
  extensions: [],
  mainFields: [],
  aliases: [],
  modulePaths: [],
  tsconfig: 'none',
  tsconfigOrder: 'fallback',
};

/** Says what an installed package may do to the world, from a search of its code. */
export function libraryEffects(
  snapshot: Snapshot,
): (importer: string, specifier: string) => string | undefined {
  const libraries = new Libraries(snapshot, openDisk(snapshot.root));
  return (importer, specifier) => {
    const name = packageRequest(specifier)?.name;
    const abilities = name ? libraries.abilitiesOf({ importer, specifier, name }, NODE) : undefined;
    libraries.save();
    if (abilities?.files === 'seeks') return `uses ${name}, which may write files or start a process`;
    return abilities?.connects ? `uses ${name}, which may use the network` : undefined;
  };
}
