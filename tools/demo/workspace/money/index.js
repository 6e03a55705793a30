export * from './format.js';
export * from './rates.js';
