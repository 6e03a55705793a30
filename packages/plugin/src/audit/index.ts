// What other packages may use, as `@nx-impact/plugin/audit`.
export { audit, type Audit } from './audit';
