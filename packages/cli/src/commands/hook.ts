import type { Command } from 'commander';
import { withExample, withTargets } from './flags';

interface HookFlags {
  readonly target?: readonly string[];
}

export function registerHook(program: Command): void {
  const hook = program.command('hook').description('check commits before they are pushed');
  withExample(hook, 'hook install');

  const install = hook.command('install').description('run the gate and the selected tests before each push');
  withExample(withTargets(install), 'hook install --target test').action(async ({ target }: HookFlags) =>
    console.log(await (await import('../hook/install')).installHook(process.cwd(), target)),
  );

  const uninstall = hook.command('uninstall').description('remove what install added');
  withExample(uninstall, 'hook uninstall').action(async () =>
    console.log(await (await import('../hook/install')).uninstallHook(process.cwd())),
  );

  const prePush = hook
    .command('pre-push')
    .description("what the hook runs: it reads git's refs from standard input");
  withExample(withTargets(prePush), 'hook pre-push --target test').action(async ({ target }: HookFlags) =>
    (await import('../hook/pre-push')).prePush(target),
  );
}
