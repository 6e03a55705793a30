import { isMachineQuery } from './machine-queries';

test.each([
  [['which', 'chromium'], true],
  [['grep', '-ER', '^Exec=', '/usr/share/applications/'], true],
  [['awk', '-F', '=', '{print $2}'], true],
  [['which', './bin/tool'], false],
  [['grep', 'version', 'package.json'], false],
  [['grep', '-r', 'TODO'], false],
  [['grep', '-r', 'TODO', '/home'], false],
  [['grep', '-r', 'TODO', '/home/shop/libs'], false],
  [['grep', '-f', 'patterns.txt', '/etc/hosts'], false],
  [['awk', '{print $2}', 'rows.txt'], false],
])('whether %j asks only about the machine: %s', (words, expected) =>
  expect(isMachineQuery(words, '/home/shop')).toBe(expected),
);
