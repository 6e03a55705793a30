// A hook that cannot take lines of shell moves to a twin of the hooks folder, beside it. There it has the same name and
// depth, and links stand in for its neighbours, so a relative link, a dispatcher and a Node script all work as before.
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UserError } from '@nx-impact/core/model';

const SUFFIX = '.before-nx-impact';

/** The end of the hook that takes the place of one that was set aside. Like git, it passes over a disabled hook. */
export const RUN_SET_ASIDE = `# nx-impact moved the earlier hook to a folder beside this one, and "nx-impact hook uninstall" moves it back.
hooks=$(CDPATH='' cd -P -- "$(dirname -- "$0")" && pwd) || exit 2
aside="$hooks${SUFFIX}"
for path in "$hooks"/* "$hooks"/.[!.]*; do
  twin="$aside/\${path##*/}"
  [ ! -e "$path" ] || [ "$twin" = "$aside/pre-push" ] || [ -e "$twin" ] || ln -sf "$path" "$twin" || exit 2
done
[ ! -x "$aside/pre-push" ] || exec "$aside/pre-push" "$@"
`;

export function setAside(hook: string): void {
  const aside = asidePath(hook);
  if (lstatSync(aside, { throwIfNoEntry: false }))
    throw new UserError(`Both ${hook} and ${aside} exist: remove the one that is not in use.`);
  mkdirSync(dirname(aside), { recursive: true });
  // The hooks may be under version control, and the links must not be.
  writeFileSync(join(dirname(aside), '.gitignore'), `*\n!.gitignore\n!${basename(hook)}\n`);
  renameSync(hook, aside);
}

/** Puts the earlier hook in the place of ours. */
export function bringBack(hook: string): void {
  const aside = asidePath(hook);
  const folder = dirname(aside);
  if (!lstatSync(aside, { throwIfNoEntry: false })) return rmSync(hook);
  renameSync(aside, hook);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isSymbolicLink() || entry.name === '.gitignore') rmSync(join(folder, entry.name));
  }
  // What the hook itself has written there is the user's.
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}

function asidePath(hook: string): string {
  return join(realpathSync.native(dirname(hook)) + SUFFIX, basename(hook));
}
