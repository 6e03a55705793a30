// What other packages may use, as `@nx-impact/core/export`.
export { toDot, toMermaid } from './diagrams';
export { withCommunities } from './communities';
export { toDocument } from './document';
export { hyperedgesOf } from './hyperedges';
export { emptyDocument, joinGraphs, mergeGraphs } from './merge';
export { layoutOf, parseExport } from './read';
export { type Layout, serialise, writeExport } from './write';
