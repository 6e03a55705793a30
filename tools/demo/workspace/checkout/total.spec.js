import { total } from './cart.js';

test('the total includes tax', () => expect(total([400, 600])).toBe(1200));
