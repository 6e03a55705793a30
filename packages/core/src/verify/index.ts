// What other packages may use, as `@nx-impact/core/verify`.
export { type ChangedFunction, compareSurveys, layoutChanges, NOTHING } from './changes';
export { EXPORTS, HOOK, PRIVATE_MEMBERS } from './harness';
export { type FieldsShape, literal, record, type Shape, tuple, type TupleShape, union } from './inputs/shape';
export { instrumentJavaScript } from './javascript/instrument';
export { libraryEffects } from './javascript/libraries';
export { surveyJavaScript } from './javascript/survey';
export { judge, type Ruling } from './judge';
export {
  type Both,
  type Callee,
  type Calls,
  type Definition,
  type Judgement,
  type Literals,
  notVerified,
  type NotVerifiedReason,
  type Obstacle,
  type Outcome,
  type Run,
  type Side,
  SIDES,
  type Signature,
  type Survey,
  type Watched,
  type Witness,
} from './model';
export { Reach } from './reach';
export { completeSignature, hasSequel, untypedSignature, withoutSequel } from './signatures';
export {
  effectOf,
  joinLiterals,
  literalsNear,
  outsideOf,
  reachOfResults,
  type Revision,
} from './surroundings';
export { upgradeFinder } from './upgrades';
export { type UnrunFunction, unrunFunctions } from './unrun';
export {
  type Atom,
  fieldOf,
  type Fields,
  hasFields,
  holdsKind,
  type Input,
  isAtom,
  itemsOf,
  type List,
  mapValue,
  numberValue,
  opaque,
  UNDEFINED,
  type Value,
} from './value';
