import { createRepository } from '@nx-impact/testing/repository';
import { openSnapshot } from '../snapshot/open';
import { ContentCache } from './by-content';

const files = Object.fromEntries(
  Array.from({ length: 30 }, (_, i) => [`${i}.txt`, i === 3 ? 'odd 3' : `${i}`]),
);

function ask(snapshot) {
  const read = [];
  const cache = new ContentCache(snapshot, 'odd', (text) => (read.push(text), /^odd (.*)/.exec(text)?.[1]));
  const values = Object.fromEntries(cache.of(Object.keys(files)));
  cache.save();
  return { values, read };
}

test('only the files with a new content are read again', async () => {
  const { root, write } = createRepository(files, { borrowModules: false });
  expect(ask(await openSnapshot(root)).read).toHaveLength(30);
  write({ '4.txt': 'odd 4' });

  expect(ask(await openSnapshot(root))).toEqual({ values: { '3.txt': '3', '4.txt': '4' }, read: ['odd 4'] });
});

test('a file that was saved after it was listed is not remembered under its old content', async () => {
  const { root, write } = createRepository(files, { borrowModules: false });
  const snapshot = await openSnapshot(root);
  write({ '3.txt': 'plain' });
  expect(ask(snapshot).values).toEqual({});
  write({ '3.txt': files['3.txt'] });

  expect(ask(await openSnapshot(root)).values).toEqual({ '3.txt': '3' });
});
