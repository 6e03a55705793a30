// What other packages may use, as `@nx-impact/core/lsp`.
export { type Consultation, consultServers } from './consult';
