import { BUILD_DIGEST } from '../model/build-digest';

/** Changes whenever the same file might give other facts. Parsers that are pinned go with this package's version. */
export function parserVersion(): string {
  return [
    BUILD_DIGEST,
    require('nx-impact/package.json').version,
    require('oxc-parser/package.json').version,
  ].join('_');
}
