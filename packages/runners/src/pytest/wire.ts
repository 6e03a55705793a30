import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { visit, type JSONPath } from 'jsonc-parser';
import { splice } from '@nx-impact/core/editing';
import type { Snapshot } from '@nx-impact/core/model';
import { commandsIn, commandsOf, OWN_LAUNCHER } from '../command/commands';
import type { RunnerTarget } from '../runner';
import { endToEndSign } from '../targets/other-tests';
import type { Wiring } from '../wiring/wiring';
import { argumentsOf, asCommands } from './arguments';

const PREFIX = `${OWN_LAUNCHER.join(' ')} `;
const DEFINITION = /(^|\/)(project|package|nx)\.json$/;

/** A string of a JSON file that is a command line. `literal` has its quotes and escapes. */
interface Line {
  readonly path: JSONPath;
  readonly start: number;
  readonly literal: string;
}

/** Puts `nx-impact exec --` before pytest, in whichever file a target's command is written. */
export const pytestWiring: Wiring = {
  configsOf,
  linesToAdd: [`${PREFIX}pytest`],

  wire: (_path, text = '', _files, targets) => ({
    text: editLines(text, (line) =>
      targets.some((target) => isOf(target, line)) ? withLauncher(line.literal) : line.literal,
    ),
  }),

  unwire: (path, text) =>
    DEFINITION.test(path) ? editLines(text, ({ literal }) => literal.replaceAll(PREFIX, '')) : text,
};

function configsOf(runnerTarget: RunnerTarget, files: Snapshot): string[] {
  const { id, project, target } = runnerTarget;
  const startsPytest = commandsOf(project, asCommands(target), files).some(argumentsOf);
  // Nx puts this folder on a task's PATH. Without the command there, the task would not start.
  const isOnPath = existsSync(join(files.root, 'node_modules/.bin/nx-impact'));
  if (!startsPytest || !isOnPath || endToEndSign(id.target, project, [])) return [];
  const own = ['project.json', 'package.json'].map((name) => posix.join(project.root, name));
  const needsLauncher = (line: Line) =>
    isOf(runnerTarget, line) && withLauncher(line.literal) !== line.literal;
  return [...own, 'nx.json'].filter((path) => linesIn(files.read(path) ?? '').some(needsLauncher));
}

function isOf({ id, target }: RunnerTarget, { path }: Line): boolean {
  const [section, name] = path[0] === 'nx' ? path.slice(1) : path;
  if (section === 'scripts') return name === (target.options['script'] ?? id.target);
  return name === id.target || (section === 'targetDefaults' && name === target.executor);
}

/**
 * The launcher goes right before the program, after any other: `dotenv` would not load a variable that is set already.
 * It is left out where it would change anything else about the line's one command.
 */
function withLauncher(literal: string): string {
  const [command, other] = commandsIn(JSON.parse(literal));
  if (!command || other || command.hasOwnLauncher || !argumentsOf(command)) return literal;
  const wanted = JSON.stringify([{ ...command, hasOwnLauncher: true }]);
  const wordStarts = Array.from(literal.matchAll(/(?<=^"| )\S/g), ({ index }) => index);
  const attempts = wordStarts
    .filter((at) => literal.startsWith(command.program, at))
    .map((at) => literal.slice(0, at) + PREFIX + literal.slice(at));
  return attempts.findLast((edited) => JSON.stringify(commandsIn(JSON.parse(edited))) === wanted) ?? literal;
}

function editLines(text: string, edit: (line: Line) => string): string {
  return linesIn(text).reduceRight(
    (edited, line) =>
      splice(edited, { start: line.start, end: line.start + line.literal.length }, edit(line)),
    text,
  );
}

function linesIn(text: string): Line[] {
  const lines: Line[] = [];
  // A space keeps the offsets that a byte-order mark would take up.
  visit(text.replace(/^\uFEFF/, ' '), {
    onLiteralValue(value, start, length, _line, _column, pathOf) {
      const path = pathOf();
      const isLine = path.at(-1) === 'command' || path.at(-2) === 'commands' || path[0] === 'scripts';
      if (typeof value === 'string' && isLine)
        lines.push({ path, start, literal: text.slice(start, start + length) });
    },
  });
  return lines;
}
