// Which commands start pytest.
import { posix } from 'node:path';
import type { Target } from '@nx-impact/core/model';
import type { Command } from '../command/commands';

/** It activates the project's environment, and then does as `nx:run-commands` does. */
export const PYTHON_EXECUTOR = '@nxlv/python:run-commands';

/** The arguments that reach pytest, if the command starts it. */
function pytestArguments([program = '', ...args]: readonly string[]): readonly string[] | undefined {
  const name = posix.basename(program.replaceAll('\\', '/'), '.exe');
  if (/^py\.?test$/.test(name)) return args;
  if (/^(py|python[\d.]*)$/.test(name))
    return args[0] === '-m' && args[1] === 'pytest' ? args.slice(2) : undefined;
  if (!/^(uv|poetry|pdm|pipenv|hatch)$/.test(name) || args[0] !== 'run') return undefined;
  const start = args.findIndex(
    (arg, index) => index > 0 && !/^--(frozen|locked|no-sync|offline|all-\w+|(group|extra)=.*)?$/.test(arg),
  );
  return pytestArguments(args.slice(start));
}

export const argumentsOf = ({ program, args }: Command): readonly string[] | undefined =>
  pytestArguments([program, ...args]);

export const asCommands = (target: Target): Target =>
  target.executor === PYTHON_EXECUTOR ? { ...target, executor: 'nx:run-commands' } : target;
