import { scan } from './scan';

test.each([
  [`readFileSync(__dirname + '/../../src/a.ts')`, true],
  [`join(__dirname, '..', '..', 'src')`, true],
  [`readFileSync(__dirname + '/../data.json')`, false],
  [`new URL('../../../node_modules/' + name, base)`, false],
])('%s leads from a package into the workspace: %s', (code, climbs) => {
  expect(scan(code, 'library', 2).abilities.climbs).toBe(climbs);
});
