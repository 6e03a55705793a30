// What other packages may use, as `@nx-impact/core/blueprint`.
export { type Blueprint, blueprintOf } from './blueprint';
export { type CoreModule, type Fact, SECTIONS } from './module';
