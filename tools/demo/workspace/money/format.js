export function formatCents(cents) {
  return cents < 0 ? formatRefund(-cents) : `$${(cents / 100).toFixed(2)}`;
}

function formatRefund(cents) {
  return '(' + formatCents(cents) + ')';
}
