// What other packages may use, as `@nx-impact/plugin/graph-view`.
export { overviewOf } from './overview';
export { writePage } from './page';
export type { PageView } from './page-data';
export { recordUses } from './record-uses';
export { toSymbolProjects } from './symbol-projects';
export { symbolPainter } from './symbol-view';
