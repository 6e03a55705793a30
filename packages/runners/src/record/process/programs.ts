// Decides whether all that a command does happens in Node processes, which the recorder can enter.
import { parse, type ParseEntry } from 'shell-quote';
import type { Log } from './log';
import { isMachineQuery } from './machine-queries';
import { absolute, basename, closeSync, delimiter, kindOfPath, openSync, readSync, sep } from './originals';
import { isScratchGit } from './scratch-git';

export interface Command {
  /** The program and its arguments. */
  readonly words: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** How many Node processes a command starts, or the name of a program in it that is not Node. */
export type Programs = { readonly nodes: number } | { readonly foreign: string };

const NODE = /^node(js)?(\.exe)?$/;
const SHELL = /^(sh|bash|dash|ash)$/;
/** These read nothing but their arguments. */
const INERT = /^(echo|printf|exit|true|false|sleep|:)$/;
const ASSIGNMENT = /^\w+=/;
const SEPARATORS = new Set(['&&', '||', ';', '|']);
const A_SHELL = { foreign: 'a shell' };

export function programsOf({ words, cwd, env }: Command, log: Log): Programs {
  const [program = '', ...args] = words;
  const name = basename(program);
  if (SHELL.test(name) && args[0] === '-c') return programsOfLine(args[1] ?? '', cwd, env, log);
  if (name === 'env' || name === 'exec') {
    const rest = withoutAssignments(args);
    if (rest[0] && !rest[0].startsWith('-')) return programsOf({ words: rest, cwd, env }, log);
  }
  if (INERT.test(program) || (name === 'git' && isScratchGit(args, cwd, env, log))) return { nodes: 0 };
  if (isMachineQuery(words, log.session.root)) return { nodes: 0 };
  // Node answers these before it loads anything.
  if (NODE.test(name) && /^(-v|--version|-h|--help)$/.test(args.join(' '))) return { nodes: 0 };
  // Node's permission model would refuse the recorder, and end the process.
  const isConfined = [...args, env['NODE_OPTIONS']].some((arg) =>
    /--(experimental-)?permission/.test(`${arg}`),
  );
  if (!isConfined && (NODE.test(name) || startsNode(program, cwd, env, log))) return { nodes: 1 };
  // The rest of a command may hold a secret.
  return { foreign: /^[\w.+-]+$/.test(name) ? name : 'a process' };
}

export function programsOfLine(line: string, start: string, env: NodeJS.ProcessEnv, log: Log): Programs {
  if (/[`\n]|\$\(|\$\{\w*[^\w}]|NODE_OPTIONS/.test(line.trim())) return A_SHELL;
  const commands = commandsOf(parse(line, (name) => (log.note('variable', name), env[name] ?? '')));
  if (!commands) return A_SHELL;
  let cwd = start;
  let nodes = 0;
  for (const words of commands.map(withoutAssignments).filter((command) => command.length > 0)) {
    if (words[0] === 'cd') {
      cwd = absolute(cwd, words[1] ?? '');
      log.note('probe', cwd, { found: kindOfPath(cwd) });
      continue;
    }
    const programs = programsOf({ words, cwd, env }, log);
    if ('foreign' in programs) return programs;
    nodes += programs.nodes;
  }
  return { nodes };
}

/** Undefined if the shell itself may read something, as with a glob or `<`. */
function commandsOf(tokens: readonly ParseEntry[]): string[][] | undefined {
  const commands: string[][] = [];
  let words: string[] = [];
  for (const token of tokens) {
    if (typeof token === 'string') words.push(token);
    else if ('comment' in token || /^>[>&]?$/.test(token.op)) continue;
    else if (!SEPARATORS.has(token.op)) return undefined;
    else {
      commands.push(words);
      words = [];
    }
  }
  return [...commands, words];
}

function withoutAssignments(words: readonly string[]): string[] {
  const first = words.findIndex((word) => !ASSIGNMENT.test(word));
  return first < 0 ? [] : words.slice(first);
}

function startsNode(program: string, cwd: string, env: NodeJS.ProcessEnv, log: Log): boolean {
  const folders = program.includes(sep) ? [''] : (env['PATH'] ?? '').split(delimiter);
  const file = folders
    .map((folder) => absolute(cwd, folder, program))
    .find((path) => kindOfPath(path) === 'file');
  if (!file) return false;
  if (file === process.execPath) return true;
  const head = Buffer.alloc(128);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, head, 0, head.length, 0);
  } finally {
    closeSync(descriptor);
  }
  log.note('probe', file, { found: 'file' });
  // Some package managers put a shell script there, which only starts Node.
  const isShim = file.includes(`${sep}node_modules${sep}.bin${sep}`) && head.toString().startsWith('#!');
  return isShim || /^#!.*[ /]node\b/.test(head.toString());
}
