// What other packages may use, as `@nx-impact/plugin/verify`.
export type { TestNotice, Verification, VerifiedFunction } from './result';
export { verify, type VerifyRequest } from './verify';
