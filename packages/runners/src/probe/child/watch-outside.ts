import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import { basename } from 'node:path';
import { callerFiles, packageOfCaller } from './callers';

const SPAWNERS = ['spawn', 'spawnSync', 'exec', 'execSync', 'execFile', 'execFileSync', 'fork'];
/** These start their own compilers and workers, whose answers follow from files that are accounted for. */
const TOOLCHAIN =
  /^(esbuild(-wasm)?|(rolldown-)?vite|vitest|tinypool|detect-libc|rollup|rolldown|nx|@nx\/.*|sass-embedded|tsx)$/;
/** Native packages ask these about the machine. */
const MACHINE_QUERY = /^(which ldd|ldd|getconf|uname|nproc|sysctl|cat \/proc)\b/;

/**
 * Notices when a config asks another process or the network, whose answers no file dates. The result ends one
 * config's turn, and says what it did as a phrase.
 */
export function watchOutside(): () => string | undefined {
  let contact: string | undefined;
  const observe = (owner: object, name: string, describe: (first: unknown) => string | undefined) => {
    const original = Reflect.get(owner, name) as (...args: unknown[]) => unknown;
    const observed = function (this: unknown, ...args: unknown[]) {
      const caller = callerFiles(observed).find((file) => !file.startsWith('node:') && file !== __filename);
      if (!TOOLCHAIN.test(packageOfCaller(caller) ?? '')) contact ??= describe(args[0]);
      return original.apply(this, args);
    };
    Object.defineProperties(observed, Object.getOwnPropertyDescriptors(original));
    Reflect.set(owner, name, observed);
  };
  // The rest of a command, and any address, may hold a secret.
  const describeCommand = (command: unknown) => {
    if (MACHINE_QUERY.test(String(command))) return undefined;
    const program = basename(String(command).split(' ')[0] ?? '');
    return /^[\w.-]+$/.test(program) ? `starts ${program}` : 'starts a process';
  };
  for (const name of SPAWNERS) observe(childProcess, name, describeCommand);
  observe(Socket.prototype, 'connect', () => 'opens a connection');
  syncBuiltinESMExports();
  return () => {
    const made = contact;
    contact = undefined;
    return made;
  };
}
