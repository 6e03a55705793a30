import { addTax, discount, formatCents } from '../money/index.js';

export function total(prices) {
  return addTax(prices.reduce((sum, price) => sum + price, 0));
}

export function applyCoupon(cents) {
  return discount(cents, 25);
}

export function receiptLine(name, cents) {
  return `${name}: ${formatCents(cents)}`;
}
