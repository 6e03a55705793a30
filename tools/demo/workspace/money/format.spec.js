import { formatCents } from './index.js';

test('cents are shown as dollars', () => expect(formatCents(1250)).toBe('$12.50'));

test('a refund stands in brackets', () => expect(formatCents(-1250)).toBe('($12.50)'));
