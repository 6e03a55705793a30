import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, projectRoot, type Files } from './repository';

/** A repository in which this project, as it was last built, is installed as `nx-impact`. */
export function createInstalledRepository(files: Files) {
  const repository = createRepository(
    { '.gitignore': 'node_modules\n.nx\n*.log\ncoverage\n', ...files },
    { borrowModules: false },
  );
  const modules = join(repository.root, 'node_modules');
  const borrowed = realpathSync(join(projectRoot, 'node_modules'));
  mkdirSync(modules);
  for (const name of readdirSync(borrowed).filter((name) => name === '.bin' || !name.startsWith('.')))
    symlinkSync(join(borrowed, name), join(modules, name));
  symlinkSync(projectRoot, join(modules, 'nx-impact'));

  /** The names that `logsRun` wrote since the last call, sorted. */
  const takeRuns = () => {
    const log = join(repository.root, 'ran.log');
    const names = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').sort() : [];
    rmSync(log, { force: true });
    return names;
  };
  return { ...repository, takeRuns };
}

/** A statement for a test file, which records that it really ran. */
export function logsRun(name: string) {
  return `require('fs').appendFileSync(process.env.NX_WORKSPACE_ROOT + '/ran.log', ${JSON.stringify(`${name}\n`)});`;
}
