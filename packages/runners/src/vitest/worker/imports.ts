// Vite resolves imports in another process, and each version in its own way. So the compiled code has to tell which
// requests the static graph cannot follow.
import { ANY_NAME } from '@nx-impact/core/model';
import { packageOf, type Observer } from '../../record';
import { modulesOf, type Counted, type Matched } from './modules';

const COMPUTED =
  /(?:__vite_ssr_dynamic_import__|\.import(?:Actual|Mock))\((?!\s*(?:"[^"]*"|'[^']*'|`[^`$]*`)\s*[,)])/g;
/** Vite has put the address of each module in the place of its specifier. */
const RESOLVED = /__vite_ssr_(?:dynamic_)?import__\(["'](?:\/@fs)?(\/[^"'?]+)/g;

export function hasComputedImport(code: string): boolean {
  return code.search(COMPUTED) >= 0;
}

export function noteImports(matched: Matched, observer: Observer): void {
  const { counted, uncounted } = matched;
  const modules = modulesOf(matched);
  const computing = [
    ...counted.filter(ranComputedImport).map(({ module }) => module),
    ...uncounted.filter(({ code }) => hasComputedImport(code)),
  ];
  if (computing.length > 0) observer.note('seek', ANY_NAME);

  const isLibrary = ({ path = '' }) => packageOf(path) !== '';
  const addresses = modules
    .filter(isLibrary)
    .flatMap(({ code }) => Array.from(code.matchAll(RESOLVED), ([, address = '']) => address))
    .filter((address) => !packageOf(address));
  const mayTakeAny = computing.some(isLibrary);
  for (const { path } of modules.filter((module) => !isLibrary(module))) {
    const isTaken = mayTakeAny || addresses.some((address) => path?.replaceAll('\\', '/').endsWith(address));
    if (path && isTaken) observer.note('expose', path);
  }
}

function ranComputedImport({ module: { code, offset }, script: { functions } }: Counted): boolean {
  return [...code.matchAll(COMPUTED)].some(({ index }) => {
    const at = offset + index;
    const around = functions
      .flatMap(({ ranges: [whole] }) =>
        whole && whole.startOffset <= at && at < whole.endOffset ? [whole] : [],
      )
      .sort((a, b) => b.startOffset - a.startOffset);
    return (around[0]?.count ?? 0) > 0;
  });
}
