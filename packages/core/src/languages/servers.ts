import { extname } from 'node:path';
import type { LanguageServers } from '../model/language-server';

const scriptIds: Record<string, string> = {
  ts: 'typescript',
  tsx: 'typescriptreact',
  js: 'javascript',
  jsx: 'javascriptreact',
};

/** By language. The settings keep each server from downloading and building, where it has any for that. */
export const languageServers: Readonly<Record<string, LanguageServers>> = {
  javascript: {
    servers: [
      { program: 'tsgo', args: ['--lsp', '--stdio'] },
      { program: 'tsc', args: ['--lsp', '--stdio'], version: /Version ([7-9]|\d\d)\./ },
      {
        program: 'typescript-language-server',
        args: ['--stdio'],
        // The syntax server answers at once, but from the open file alone.
        initializationOptions: {
          disableAutomaticTypingAcquisition: true,
          tsserver: { useSyntaxServer: 'never' },
        },
      },
    ],
    settings: /(^|\/)([jt]sconfig[^/]*\.json|package(-lock)?\.json|pnpm-lock\.yaml|(yarn|bun)\.lock)$/,
    languageId: (path) => scriptIds[extname(path).replace(/^\.[cm]?/, '')] ?? 'typescript',
  },
  python: {
    servers: [{ program: 'pyright-langserver', args: ['--stdio'] }],
    settings:
      /(^|\/)(pyproject\.toml|pyrightconfig\.json|(uv|poetry|pdm|Pipfile)\.lock|requirements[^/]*\.txt)$|\.pyi$/,
    roots: /(^|\/)(pyproject\.toml|pyrightconfig\.json)$/,
    languageId: () => 'python',
  },
  go: {
    servers: [{ program: 'gopls', args: [], env: { GOPROXY: 'off', GOTOOLCHAIN: 'local' } }],
    settings: /(^|\/)go\.(mod|sum|work)$/,
    roots: /(^|\/)go\.(mod|work)$/,
    languageId: () => 'go',
  },
  rust: {
    servers: [
      {
        program: 'rust-analyzer',
        args: [],
        env: { CARGO_NET_OFFLINE: 'true', RUSTUP_AUTO_INSTALL: '0' },
        initializationOptions: {
          checkOnSave: false,
          cargo: { buildScripts: { enable: false } },
          procMacro: { enable: false },
        },
        ready: { method: 'experimental/serverStatus', test: (status) => status?.['quiescent'] === true },
      },
    ],
    settings: /(^|\/)Cargo\.(toml|lock)$/,
    roots: /(^|\/)Cargo\.toml$/,
    languageId: () => 'rust',
  },
  java: {
    servers: [
      {
        program: 'jdtls',
        args: ['--jvm-arg=-Djava.import.generatesMetadataFilesAtProjectRoot=false'],
        initializationOptions: {
          extendedClientCapabilities: { classFileContentsSupport: true },
          settings: {
            java: {
              autobuild: { enabled: false },
              import: { maven: { offline: { enabled: true } }, gradle: { offline: { enabled: true } } },
            },
          },
        },
        ready: { method: 'language/status', test: (status) => status?.['type'] === 'ServiceReady' },
      },
    ],
    settings: /(^|\/)(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
    languageId: () => 'java',
  },
  ruby: {
    servers: [
      { program: 'ruby-lsp', args: [] },
      { program: 'solargraph', args: ['stdio'] },
    ],
    settings: /(^|\/)Gemfile(\.lock)?$/,
    languageId: () => 'ruby',
  },
  php: {
    servers: [
      { program: 'intelephense', args: ['--stdio'] },
      { program: 'phpactor', args: ['language-server'] },
    ],
    settings: /(^|\/)composer\.(json|lock)$/,
    languageId: () => 'php',
  },
};
