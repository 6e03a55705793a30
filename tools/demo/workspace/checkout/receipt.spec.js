import { receiptLine } from './cart.js';

test('a line has a name and a price', () => expect(receiptLine('Tea', 300)).toBe('Tea: $3.00'));
