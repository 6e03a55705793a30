/**
 * A digest of every bundle in `dist`. It belongs in the key of each cache, so that a cache never outlives the code
 * that wrote it. The bundles share their caches, so they share one digest. `tools/build` replaces this text with it.
 */
export const BUILD_DIGEST = '<the digest of the bundles>';
