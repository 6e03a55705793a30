export function addTax(cents) {
  return Math.round(cents * 1.2);
}

export function discount(cents, percent) {
  return Math.round(cents - (cents * percent) / 100);
}
