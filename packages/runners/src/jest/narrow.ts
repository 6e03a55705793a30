// The entry `nx-impact/jest`, for Jest's `filter` option. It narrows, and leaves the run as it is.
import { STATIC_ENTRY } from './entries';
import { entryOf, narrowPaths } from './filter';

const entry = entryOf(STATIC_ENTRY, narrowPaths);

export = entry;
// The bundle replaces this object afterwards, but Node finds the names that an ES module may import by this form.
module.exports.withNxImpact = entry.withNxImpact;
