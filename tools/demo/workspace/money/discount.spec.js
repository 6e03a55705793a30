import { discount } from './index.js';

test('a discount is a percentage', () => expect(discount(1000, 10)).toBe(900));
