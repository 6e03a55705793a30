// What other packages may use, as `@nx-impact/core/coupling`.
export { runGate } from './gate';
export { ruleNames, rules } from './rules/registry';
