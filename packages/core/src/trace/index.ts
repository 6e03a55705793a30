// What other packages may use, as `@nx-impact/core/trace`. Tasks load it, so it stays light.
export { digestOfValue, keyOfPath, NODE_PLATFORM, printOfPath, PYTHON_PLATFORM } from './prints';
export { digestOfSecret, isSecretVariable } from './secrets';
export { isSetByNx } from './variable-names';
