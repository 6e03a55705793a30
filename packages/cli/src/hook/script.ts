// Git runs hooks with `sh` on every system, Windows included.

const START = '# nx-impact: start';
const END = '# nx-impact: end';
const BLOCK = new RegExp(`^${START}\\r?\\n[^]*?^${END}(\\r?\\n|$)`, 'gm');
/** The interpreter line, and the line by which husky 8 starts the script again. */
const PREAMBLE = /^(?:[^]*?\/husky\.sh.*\n|#!.*\r?\n)?/;

export const SHEBANG = '#!/bin/sh\n';

/** One line of shell that checks the push whose refs are on its standard input. `folder` holds the workspace. */
export function checkCommand(folder: string, targets: readonly string[]): string {
  const flags = targets.map((target) => ` ${quoted(`--target=${target}`)}`).join('');
  const check = `nx-impact hook pre-push${flags}`;
  return [
    ...(folder ? [`cd ${quoted(`./${folder}`)} || exit 2`] : []),
    'PATH="$PWD/node_modules/.bin:$PATH"',
    `if command -v nx-impact >/dev/null; then ${check}; else echo 'nx-impact is not installed, so it did not check this push.' >&2; fi`,
  ].join('; ');
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The script with the check at its start, where no `exit` can precede it. */
export function withCheck(script: string, command: string): string {
  const block = `${START}
nx_impact_refs=$(cat)
if [ -n "$nx_impact_refs" ]; then
  printf '%s\\n' "$nx_impact_refs" | (${command}) || exit $?
  # The rest of this hook gets the refs too.
  exec <<REFS
$nx_impact_refs
REFS
fi
${END}
`;
  return withoutCheck(script).replace(PREAMBLE, (preamble) => preamble + block);
}

export function withoutCheck(script: string): string {
  return script.replace(BLOCK, '');
}
