import { groupBy } from '@nx-impact/core/model';
import {
  completeSignature,
  effectOf,
  hasSequel,
  joinLiterals,
  literalsNear,
  NOTHING,
  notVerified,
  outsideOf,
  reachOfResults,
  upgradeFinder,
  untypedSignature,
  withoutSequel,
  type Both,
  type Callee,
  type Judgement,
  type Literals,
  type Side,
  type Signature,
} from '@nx-impact/core/verify';
import type { Placed } from './placing';
import type { Work } from './work';

/** All that is known of a function before it runs. */
export interface Prepared {
  readonly placed: Placed;
  readonly signatures: Both<Signature>;
  readonly callees: Both<Callee>;
  readonly literals: Literals;
  readonly effect: string | undefined;
  readonly mayReadSecrets: boolean;
  /** Its verdict, if it must not run. */
  readonly refusal: Judgement | undefined;
}

/** Reads the types of both versions, and then instruments them. */
export async function prepare(functions: readonly Placed[], work: Work): Promise<Prepared[]> {
  const declared = {
    old: await declaredSignatures(functions, 'old', work),
    new: await declaredSignatures(functions, 'new', work),
  };
  const isUpgraded = await upgradeFinder({
    old: work.revisions.old.snapshot,
    new: work.revisions.new.snapshot,
  });
  const prepared: Prepared[] = [];
  for (const placed of functions) {
    const describe = (side: Side) =>
      describeVersion(placed, side, declared[side].get(placed), functions, work);
    const [old, next] = [await describe('old'), await describe('new')];
    const effect = next.effect ?? old.effect;
    const isUnguarded = effect !== undefined && !work.verifiers.of(placed.file)?.guardsNativeCode;
    prepared.push({
      placed,
      signatures: { old: old.signature, new: next.signature },
      callees: { old: old.callee, new: next.callee },
      // The function's own come first, in case there are too many.
      literals: joinLiterals([...next.literals.slice(0, 1), ...old.literals, ...next.literals]),
      effect,
      mayReadSecrets: old.mayReadSecrets || next.mayReadSecrets,
      refusal: isUnguarded
        ? notVerified('effects', `It is not run, because ${effect}.`)
        : refusalOf(old.packages.find(isUpgraded)),
    });
  }
  for (const [file, group] of groupBy(functions, (each) => each.file)) {
    const names = group.map(({ versions }) => versions.new.name);
    const textOf = async (side: Side) =>
      (await work.verifiers
        .of(file)
        ?.instrument(file, work.revisions[side].snapshot.read(file) ?? '', names)) ?? '';
    work.stage.rewrite(file, { old: await textOf('old'), new: await textOf('new') });
  }
  return prepared;
}

function refusalOf(upgraded: string | undefined): Judgement | undefined {
  const detail = `The old version uses ${upgraded}, and the version of it that the base locks is not installed.`;
  return upgraded === undefined ? undefined : notVerified('packages', detail);
}

async function declaredSignatures(
  functions: readonly Placed[],
  side: Side,
  work: Work,
): Promise<Map<Placed, Signature | undefined>> {
  const signatures = new Map<Placed, Signature | undefined>();
  work.stage.arrange(side);
  for (const group of groupBy(functions, ({ bench, language }) => bench ?? language).values()) {
    const subjects = group.map(({ file, versions }) => ({ file, definition: versions[side] }));
    const found = await work.verifiers
      .of(subjects[0]?.file ?? '')
      ?.signatures(subjects, group[0]?.bench, work.scratch);
    group.forEach((placed, index) => signatures.set(placed, found?.[index]));
  }
  return signatures;
}

async function describeVersion(
  placed: Placed,
  side: Side,
  declared: Signature | undefined,
  all: readonly Placed[],
  { revisions }: Work,
) {
  const { id, file, versions } = placed;
  const revision = revisions[side];
  const definition = versions[side];
  const survey = (await revision.surveyOf(file)) ?? NOTHING;
  const given = declared ?? untypedSignature(file, definition, survey);

  // A method that prepares the receiver gets invented input too. One that changed would have its difference blamed on this.
  const harmless = new Set<string>();
  for (const method of Object.keys(given.methods)) {
    const name = [...definition.name.split('.').slice(0, -1), method].join('.');
    const isOtherChange = all.some((other) => other !== placed && other.id === `${file}#${name}`);
    if (!isOtherChange && !(await effectOf([`${file}#${name}`], revision))) harmless.add(name);
  }
  const signature = completeSignature(given, definition, survey, ({ name }) => harmless.has(name));
  const constructed = Object.entries(signature.classes).map(([name, from]) => `${from}#${name}`);
  const called = [id, ...constructed];
  // A function that is returned gets invented input too, and may be a method that no code here names.
  const returned = hasSequel(signature.input) ? await reachOfResults(called, revision) : undefined;
  const callsResult = returned !== undefined && !(await effectOf(returned, revision));
  const state = survey.definitions.filter(
    ({ name, path, isState }) => isState && path.length === 1 && definition.uses.includes(name),
  );
  const { path, role, isStatic } = definition;
  return {
    signature: callsResult ? signature : { ...signature, input: withoutSequel(signature.input) },
    callee: {
      id,
      file,
      path,
      role,
      isStatic,
      classes: signature.classes,
      state: state.map(({ name }) => name),
    },
    literals: await literalsNear(id, revision),
    ...(await outsideOf(callsResult ? returned : called, revision)),
    effect: await effectOf(called, revision),
  };
}
