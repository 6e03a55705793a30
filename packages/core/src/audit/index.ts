// What other packages may use, as `@nx-impact/core/audit`.
export { withImported } from './imported-tests';
export { brokenTexts, sampleFunctions, type Subject } from './sample';
export {
  checkGroup,
  type Claim,
  findControl,
  type Finding,
  groupClaims,
  type TestFile,
  type Trial,
} from './search';
