// Which calls are Jest's own work of loading a test. The static model knows their configs and their sources.
import { isOwnPath, packageOf } from '../../record';

const LOADING =
  /^(jest-(runtime|runner|resolve|haste-map|message-util|worker|util|config)|@jest\/(transform|source-map|core|reporters|test-sequencer)|@nx\/jest|unrs-resolver)$/;
const EMPLOYERS = /^(jest-util|@jest\/transform|ts-jest|babel-jest|@swc\/jest|jest-preset-angular)$/;
/** A test may use any of these too, so they are Jest's only at the request of one of those, or outside every test. */
const TOOLS =
  /^(nx|@nx\/.*|jest-.*|ts-jest|babel-jest|@jest\/.*|typescript|esbuild(-wasm)?|@swc\/.*|@babel\/.*|@angular\/compiler(-cli)?|babel-plugin-istanbul|@istanbuljs\/.*|browserslist|resolve|gensync|locate-path|path-exists|get-package-type|write-file-atomic|bs-logger|debug|supports-color|ci-info|chalk|picocolors)$/;

/** While a test file runs. */
export function isJestsInTest(root: string, caller: string, callers: readonly string[]): boolean {
  if (LOADING.test(packageOf(caller))) return true;
  if (!TOOLS.test(packageOf(caller))) return false;
  const employer = callers.find((file) => isOwnPath(root, file) || EMPLOYERS.test(packageOf(file)));
  return employer !== undefined && !isOwnPath(root, employer);
}

/** Between test files, and in global setup, which may use a tool for the tests' sake. */
export function isJestsOutside(root: string, caller: string, callers: readonly string[]): boolean {
  if (isJestsInTest(root, caller, callers)) return true;
  return TOOLS.test(packageOf(caller)) && !callers.some((file) => isOwnPath(root, file));
}

/** Outside a sandbox's own code, while a module is transformed. */
export function isJestsInTransform(caller: string): boolean {
  return LOADING.test(packageOf(caller)) || TOOLS.test(packageOf(caller));
}
