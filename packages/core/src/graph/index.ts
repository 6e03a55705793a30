// What other packages may use, as `@nx-impact/core/graph`.
export { buildGraph } from './build';
export { languageOf, languages } from '../languages/registry';
export { sharpen } from '../lsp/sharpen';
