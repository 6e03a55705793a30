import { mapConfig } from './map-config';

const mark = (config: object) => ({ ...config, marked: true });

test('an object, a promise and a function keep their shapes', async () => {
  expect(mapConfig({ a: 1 }, mark)).toEqual({ a: 1, marked: true });
  expect(await mapConfig(Promise.resolve({ a: 1 }), mark)).toEqual({ a: 1, marked: true });
  expect(mapConfig((a: number) => ({ a }), mark)(2)).toEqual({ a: 2, marked: true });
  expect(await mapConfig(async (a: number) => ({ a }), mark)(3)).toEqual({ a: 3, marked: true });
});
