// What other packages may use, as `@nx-impact/core/query`.
export { fitToBudget, formatExcerpt } from './context/budget';
export { type ContextFile, contextOf } from './context/context';
export { impactOf } from './impact';
export { findSymbol } from './lookup';
export { isGuess, joinsFiles } from './navigate';
export { formatOutline, OUTLINE_SIZE_LIMIT, outlinesOf } from './outlines';
export { pathBetween } from './path';
export { calleesOf, type Reference, referencesTo } from './references';
export { type LanguageStats, type Measured, statsOf } from './stats';
export { affectedView } from './view/affected';
export { type Focus, neighbourhood } from './view/neighbourhood';
export { drawPairs, type ProjectPair, projectPairs } from './view/pairs';
export { type Rim, rimFinder } from './view/rim';
export { type Drawing, isDrawn, projectNamer, type Use, type ViewNode, type ViewSource } from './view/view';
