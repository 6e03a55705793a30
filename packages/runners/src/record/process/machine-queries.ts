// Libraries look for a browser or a compiler with these. What is installed on the machine is no part of the workspace.
import { absolute, sep } from './originals';

const ASKS_THE_MACHINE = /^(which|uname|nproc|getconf)$/;
/** None of these flags takes a value or names a file. */
const GREP_FLAGS = /^-[EFRrHhilnoqsvw]+$/;
const PRINTS_A_FIELD = /^(-F ?\S+ )?\{ ?print \$\d+ ?\}$/;

/** Whether a command reads nothing but its input and what lies outside the workspace at `root`. */
export function isMachineQuery([program = '', ...args]: readonly string[], root: string): boolean {
  if (ASKS_THE_MACHINE.test(program)) return args.every((arg) => !arg.includes(sep));
  if (program === 'awk') return PRINTS_A_FIELD.test(args.join(' '));
  if (program !== 'grep') return false;

  const flags = args.filter((arg) => arg.startsWith('-'));
  const [, ...paths] = args.filter((arg) => !arg.startsWith('-'));
  const isOutside = (path: string): boolean => {
    const [folder, workspace] = [absolute(path) + sep, root + sep];
    return (
      path.startsWith(sep) && path !== sep && !folder.startsWith(workspace) && !workspace.startsWith(folder)
    );
  };
  // With no path, a recursive search takes the current folder.
  const searchesHere = paths.length === 0 && flags.some((flag) => /r/i.test(flag));
  return flags.every((flag) => GREP_FLAGS.test(flag)) && !searchesHere && paths.every(isOutside);
}
