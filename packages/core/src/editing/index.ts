// What other packages may use, as `@nx-impact/core/editing`.
export {
  addElement,
  addProperty,
  holdsComment,
  type JsonPath,
  removeEmpty,
  removeValue,
  valueAt,
} from './json';
export { appendItem, insertAt, lineBreakOf, type List, prependItem, removeItem, splice } from './list';
export { addYamlValue, removeYamlValue } from './yaml';
