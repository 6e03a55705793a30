// What other packages may use, as `@nx-impact/plugin/graph-view`.
export { writePage } from './page';
export { recordUses } from './record-uses';
export { toSymbolProjects } from './symbol-projects';
