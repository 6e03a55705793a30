// Git runs hooks with `sh` on every system, Windows included.

/** The interpreter line, and the line by which husky 8 starts the script again. */
const PREAMBLE = /^(?:[^]*?\/husky\.sh.*\n|#!.*\r?\n)?/;
const NOT_INSTALLED =
  'nx-impact is not installed, so it cannot check this push. Install the dependencies, or skip the check with git push --no-verify.';

/** The key in a repository's own git config that tells its check from others in a hook that repositories share. */
export const OWNER_KEY = 'nx-impact.hook';

/** One line of shell that checks the push whose refs are on its standard input. `folder` holds the workspace. */
export function checkCommand(folder: string, targets: readonly string[]): string {
  const flags = targets.map((target) => ` ${quoted(`--target=${target}`)}`).join('');
  const refusal = (message: string) => `{ echo ${quoted(message)} >&2; exit 2; }`;
  const moved = 'nx-impact cannot find its workspace: run nx-impact hook install in it again.';
  return [
    ...(folder ? [`cd ${quoted(`./${folder}`)} || ${refusal(moved)}`] : []),
    'PATH="$PWD/node_modules/.bin:$PATH"',
    `command -v nx-impact >/dev/null || ${refusal(NOT_INSTALLED)}`,
    `nx-impact hook pre-push${flags}`,
  ].join('; ');
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * The script with the check at its start, where no `exit` can precede it.
 * With an `owner`, which is made of letters and digits, the check runs only in the repository that has that value.
 */
export function withCheck(script: string, command: string, owner?: string): string {
  const isOwners = owner ? ` && [ "$(git config --local ${OWNER_KEY})" = ${owner} ]` : '';
  const block = `${marker('start', owner)}
nx_impact_refs=$(cat)
if [ -n "$nx_impact_refs" ]${isOwners}; then
  printf '%s\\n' "$nx_impact_refs" | (${command}) || exit $?
fi
# The rest of this hook gets the refs too.
[ -z "$nx_impact_refs" ] || exec <<REFS
$nx_impact_refs
REFS
${marker('end', owner)}
`;
  return withoutCheck(script, owner).replace(PREAMBLE, (preamble) => preamble + block);
}

/** Takes out the check that has no owner, and that of this one. */
export function withoutCheck(script: string, owner?: string): string {
  const blockOf = (name?: string) =>
    new RegExp(`^${marker('start', name)}\\r?\\n[^]*?^${marker('end', name)}(\\r?\\n|$)`, 'gm');
  return script.replace(blockOf(), '').replace(blockOf(owner), '');
}

function marker(side: 'start' | 'end', owner: string | undefined): string {
  return `# nx-impact: ${side}${owner ? ` for ${owner}` : ''}`;
}
