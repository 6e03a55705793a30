import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { execa } from 'execa';
import { bundlePath, UserError } from '@nx-impact/core/model';
import type { Tool } from './tools';

export type Fields = Readonly<Record<string, unknown>>;

export interface Call {
  readonly root: string;
  readonly name: string;
  readonly tool: Tool;
  readonly inputs: Fields;
  readonly signal: AbortSignal;
}

/** A gate that finds something has answered. */
const FAILED_CHECK = 1;

/**
 * Runs a tool's command, and gives its JSON and its remarks. A process of its own sees the working tree as it is
 * now, cannot write into the protocol, and ends when the call is cancelled.
 */
export async function callCommand({
  root,
  name,
  tool,
  inputs,
  signal,
}: Call): Promise<{ answer: Fields; notes: string }> {
  const checked = tool.confined ? { [tool.confined]: pathInside(root, String(inputs[tool.confined])) } : {};
  const args = [bundlePath('cli'), name, '--json', ...argumentsOf(tool, { ...inputs, ...checked })];
  const { exitCode, stdout, stderr, shortMessage } = await execa(process.execPath, args, {
    cwd: root,
    input: tool.piped ? String(inputs[tool.piped]) : '',
    cancelSignal: signal,
    reject: false,
  });
  const hasAnswered = exitCode === 0 || (exitCode === FAILED_CHECK && stdout !== '');
  if (!hasAnswered) throw new UserError(stderr || shortMessage);
  return { answer: JSON.parse(stdout), notes: stderr };
}

/** A value is joined to its flag or follows `--`, so that none can be read as a flag. */
function argumentsOf({ positional = [], piped }: Tool, inputs: Fields): string[] {
  const flags = Object.entries(inputs).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    if (positional.includes(name) || value === undefined || value === false) return [];
    if (value === true) return [flag];
    return name === piped ? [`${flag}=-`] : [value].flat().map((each) => `${flag}=${each}`);
  });
  return [...flags, '--', ...positional.flatMap((name) => inputs[name] ?? []).map(String)];
}

/** The command gets the path that was checked, since a `..` after a link would lead it somewhere else. */
function pathInside(root: string, typed: string): string {
  const path = resolve(root, typed);
  const fromRoot = relative(root, existsSync(path) ? realpathSync(path) : path);
  if (fromRoot.split(sep)[0] === '..' || isAbsolute(fromRoot)) {
    throw new UserError(`${typed} is outside the workspace: give a path from its root.`);
  }
  return path;
}
