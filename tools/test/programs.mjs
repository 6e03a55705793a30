// The programs that specs need beside the npm packages. This file runs before `npm ci`, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PREFIX = fileURLToPath(new URL('../../tmp/programs', import.meta.url));
const OWN_PYTHON = join(PREFIX, 'bin', 'python');

/** The variables under which specs find what was installed here. The machine's own programs come first. */
export function testEnvironment() {
  const python = existsSync(OWN_PYTHON) && succeeds([OWN_PYTHON, '-c', 'import networkx'], process.env);
  return {
    NETWORKX_PYTHON: python ? OWN_PYTHON : '/usr/bin/python3',
    RECORDED_PYTHON: existsSync(OWN_PYTHON) ? OWN_PYTHON : 'python3',
    ...process.env,
    PATH: [process.env.PATH, join(PREFIX, 'bin')].join(delimiter),
  };
}

/** `check` succeeds where the program works. `suites` are Jest's patterns for the specs that need it. */
const PROGRAMS = [
  {
    name: 'Chromium',
    check: (env) => [env.CHROMIUM_PATH ?? 'chromium', '--version'],
    debian: 'chromium',
    suites: ['e2e/graph.spec.ts', 'packages/runners/src/playwright/(build|dev-server).spec.ts'],
  },
  {
    name: 'NetworkX',
    check: (env) => [env.NETWORKX_PYTHON, '-c', 'import networkx'],
    conda: 'networkx',
    debian: 'python3-networkx',
    suites: ['packages/core/src/export/export.spec.ts'],
  },
  {
    name: 'pytest',
    check: () => ['pytest', '--version'],
    conda: 'pytest',
    debian: 'python3-pytest',
    suites: ['packages/runners/src/pytest/', 'e2e/backends.spec.ts', 'queries/context.spec.ts'],
  },
  {
    name: 'pytest with pytest-xdist, on Python 3.12 or later',
    check: (env) => [env.RECORDED_PYTHON, '-c', 'import sys, pytest, xdist; sys.monitoring'],
    conda: 'pytest-xdist',
    suites: ['packages/runners/src/pytest/(record|reports).spec.ts'],
  },
  {
    name: 'pytest-reportlog',
    check: (env) => [env.RECORDED_PYTHON, '-c', 'import pytest_reportlog'],
    conda: 'pytest-reportlog',
    suites: ['packages/runners/src/pytest/reports.spec.ts'],
  },
  {
    // Debian's Go is older than the language that the specs use.
    name: 'Go',
    check: () => ['go', 'version'],
    conda: 'go-nocgo',
    suites: ['packages/runners/src/go/', 'e2e/backends.spec.ts', 'queries/context.spec.ts'],
  },
];

/** Installs the programs that are missing, and returns those that still are. */
export function installPrograms() {
  installFromConda(missingPrograms().flatMap(({ conda }) => conda ?? []));
  installFromDebian(missingPrograms().flatMap(({ debian }) => debian ?? []));
  return missingPrograms();
}

function missingPrograms() {
  const env = testEnvironment();
  return PROGRAMS.filter(({ check }) => !succeeds(check(env), env));
}

function installFromConda(packages) {
  if (packages.length === 0) return;
  const action = existsSync(join(PREFIX, 'conda-meta')) ? 'install' : 'create';
  install(['micromamba', action, '--yes', '--quiet', '--prefix', PREFIX, '-c', 'conda-forge', ...packages]);
}

/** Only root installs system packages: a test command never asks for a password. */
function installFromDebian(packages) {
  if (packages.length === 0 || process.getuid?.() !== 0) return;
  install(['apt-get', 'update', '-qq']);
  install(['apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...packages]);
}

function install([command, ...args]) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  spawnSync(command, args, { env, stdio: ['ignore', 'ignore', 'inherit'] });
}

function succeeds([command, ...args], env) {
  return spawnSync(command, args, { env, stdio: 'ignore' }).status === 0;
}
