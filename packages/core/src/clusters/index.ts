// What other packages may use, as `@nx-impact/core/clusters`.
export { findCluster } from './find';
export { type Cluster, type Clusters, clustersOf, type UsedElsewhere } from './report';
