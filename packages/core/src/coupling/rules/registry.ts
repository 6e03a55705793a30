import type { RuleName } from '../../model/gate';
import { deepImport } from './deep-import';
import { hotspot } from './hotspot';
import { newCycle } from './new-cycle';
import type { Rule } from './rule';
import { unstableDependency } from './unstable-dependency';

export const rules: { readonly [Name in RuleName]: Rule<Name> } = {
  hotspot,
  'new-cycle': newCycle,
  'unstable-dependency': unstableDependency,
  'deep-import': deepImport,
};

export const ruleNames = Object.keys(rules) as RuleName[];
