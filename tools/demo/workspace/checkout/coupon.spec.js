import { applyCoupon } from './cart.js';

test('a coupon takes off a quarter', () => expect(applyCoupon(1000)).toBe(750));
