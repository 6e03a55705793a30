import { addTax } from './index.js';

test('tax is a fifth', () => expect(addTax(1000)).toBe(1200));
