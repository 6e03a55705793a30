import { withoutCloud } from './cloud';

test('broken runs are not reported to the workspace’s cloud account', () => {
  const text = '{ "nxCloudId": "a", "defaultBase": "main", "nxCloudAccessToken": "b" }';
  expect(JSON.parse(withoutCloud(text))).toEqual({ defaultBase: 'main' });
});
