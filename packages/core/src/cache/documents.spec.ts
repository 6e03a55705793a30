import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@nx-impact/testing/repository';
import { documentCache } from './documents';

test('a document is read only as it was written, and under its own key', () => {
  const root = scratchFolder();
  const cache = documentCache<object>(root, 'things', 2);
  const value = [{ path: `${root}/é`, count: 1 }];
  cache.write('a', value);
  cache.write('b', []);
  expect(cache.read('a')).toEqual(value);

  const [own = '', other = ''] = ['a', 'b'].map((key) => join(root, `.nx/impact/things/${key}.json`));
  const altered = readFileSync(own, 'utf8').replace('"count":1', '"count":2');
  for (const text of ['', 'null', '[null]', '{}', '[0,]', altered, readFileSync(other, 'utf8')]) {
    writeFileSync(own, text);
    expect(cache.read('a')).toBeUndefined();
  }
});
