// What other packages may use, as `@nx-impact/core/snapshot`.
export { listCommit } from './commit-files';
export { changesBetween, compareRevisions } from './compare';
export { createSnapshot } from './contents';
export { outsideContents } from './enclosing';
export { askGit, git, gitBytes, records } from './git';
export { openSnapshot } from './open';
export { emptyTree, findCommit, mergeBase } from './revisions';
