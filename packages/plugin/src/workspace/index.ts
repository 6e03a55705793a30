// What other packages may use, as `@nx-impact/plugin/workspace`.
export { loadWorkspace } from './load';
export { findWorkspaceRoot } from './root';
