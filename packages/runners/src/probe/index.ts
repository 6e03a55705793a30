// What other packages may use, as `@nx-impact/runners/probe`.
export { readJsonc } from './child/tsconfig';
export { configErrors } from './config-errors';
export { envFilesOf, readEnvFile, WORKSPACE_ENV_FILES } from './task-env';
