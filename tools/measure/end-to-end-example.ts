// A workspace with 20 Playwright specs: a Vite app of ten order forms, two libraries and a Node API.
export const PORTS = { shop: 4891, api: 4892 };

const GOODS = 'books bread cheese coffee flowers lamps maps records shoes tea'.split(' ');
const RULES = ['withTax', 'withShipping', 'withDeposit', 'withInsurance', 'withWrapping'];
const VITE = 'node ../../node_modules/vite/bin/vite.js';
const SERVE = { build: `${VITE} build && ${VITE} preview`, dev: VITE };

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
const ruleOf = (index: number): string => RULES[index % RULES.length] ?? '';
const currencyOf = (index: number): string => (index % 2 ? 'euros' : 'dollars');

const page = (
  name: string,
  index: number,
): string => `import { element, field, say } from '../../../libs/ui/ui';
import { ${currencyOf(index)}, ${ruleOf(index)} } from '../../../libs/money/money.js';
import { ask } from '../client';

function isAmount(text: string): boolean {
  return /^[1-9]\\d{0,${index + 1}}$/.test(text);
}

export default class Page {
  private readonly amount = field('amount');

  render(): HTMLElement[] {
    const button = element('button', 'Order');
    button.onclick = () => this.submit().catch((error) => this.fail(error));
    return [element('h1', '${name}'), this.amount, button];
  }

  async submit(): Promise<void> {
    if (!isAmount(this.amount.value)) return this.refuse();
    const price = await ask('${name}');
    say(${currencyOf(index)}(${ruleOf(index)}(price * Number(this.amount.value))));
  }

  refuse(): void {
    say('How many ${name}?');
  }

  fail(error: Error): void {
    say('No ${name}: ' + error.message);
  }
}
`;

const spec = (
  name: string,
  amount: string,
  text: string,
): string => `import { expect, test } from '@playwright/test';
import { order } from './steps';

test('answers ${text}', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('link', { name: '${name}' }).click();
  await order(page, '${amount}');
  await expect(page.locator('output')).toHaveText('${text}');
});
`;

function filesOfGood(name: string, index: number): [string, string][] {
  const total = (2 * (index + 1) + (index % RULES.length) + 1).toFixed(2);
  const handler = `import { toCents } from '../../../libs/money/money.js';\n\nexport function ${name}() {\n  return toCents(${index + 1});\n}\n`;
  return [
    [`apps/shop/pages/${name}.ts`, page(name, index)],
    [`apps/api/prices/${name}.js`, handler],
    [`apps/shop-e2e/${name}-order.spec.ts`, spec(name, '2', index % 2 ? `${total} EUR` : `USD ${total}`)],
    [`apps/shop-e2e/${name}-refusal.spec.ts`, spec(name, 'x', `How many ${name}?`)],
  ];
}

/** Half of the pages are in the first bundle, and half are loaded when they are opened. */
const main = (): string => `import { element } from '../../libs/ui/ui';
${GOODS.flatMap((name, index) => (index % 2 ? [] : `import * as ${name} from './pages/${name}';`)).join('\n')}

const pages = {
${GOODS.map((name, index) => `  ${name}: ${index % 2 ? `() => import('./pages/${name}')` : name},`).join('\n')}
};

async function open(): Promise<void> {
  const page = pages[location.hash.slice(1)];
  const { default: Page } = typeof page === 'function' ? await page() : page;
  document.querySelector('main').replaceChildren(...new Page().render());
}

for (const name of Object.keys(pages))
  document.querySelector('nav').append(Object.assign(element('a', name), { href: '#' + name }));
addEventListener('hashchange', open);
`;

const server = (): string => `import { createServer } from 'node:http';
${GOODS.map((name) => `import { ${name} } from './prices/${name}.js';`).join('\n')}

const prices = { ${GOODS.join(', ')} };
createServer((request, response) => {
  const path = request.url.slice('/api/'.length);
  try {
    response.end(String(prices[path]?.()));
  } catch (error) {
    response.writeHead(500).end(error.message);
  }
}).listen(${PORTS.api}, '127.0.0.1');
`;

const config = (serve: keyof typeof SERVE, chromium: string): string => `export default {
  outputDir: '../../.nx/results',
  reporter: 'list',
  workers: 1,
  timeout: 160_000,
  expect: { timeout: 60_000 },
  use: {
    actionTimeout: 60_000,
    baseURL: 'http://127.0.0.1:${PORTS.shop}',
    launchOptions: { executablePath: ${JSON.stringify(chromium)}, args: ['--disable-gpu', '--disable-quic'] },
  },
  webServer: [
    { command: 'node server.js', cwd: '../api', port: ${PORTS.api} },
    { command: '${SERVE[serve]}', cwd: '../shop', port: ${PORTS.shop} },
  ],
};
`;

export function exampleFiles(serve: keyof typeof SERVE, chromium: string): Record<string, string> {
  const project = (root: string, implicitDependencies: string[] = [], targets = {}) => ({
    [`${root}/project.json`]: json({ name: root.split('/')[1], implicitDependencies, targets }),
  });
  const e2e = { command: 'playwright test', options: { cwd: 'apps/shop-e2e' } };
  const rules = RULES.map((name, index) => [name, `cents + ${100 * (index + 1)}`]);
  const money = [
    ...rules,
    ['toCents', 'Math.round(cents * 100)'],
    ['euros', "(cents / 100).toFixed(2) + ' EUR'"],
    ['dollars', "'USD ' + (cents / 100).toFixed(2)"],
  ];
  return {
    '.gitignore': 'node_modules\n.nx\ndist\n*.log\n',
    'nx.json': json({ defaultBase: 'main', neverConnectToCloud: true, analytics: false }),
    'package.json': json({ name: 'example', private: true, type: 'module' }),
    ...project('libs/money'),
    ...project('libs/ui'),
    ...project('apps/api', ['money']),
    ...project('apps/shop', ['money', 'ui']),
    ...project('apps/shop-e2e', ['shop', 'api'], { e2e }),
    'libs/money/money.js': money
      .map(([name, result]) => `export function ${name}(cents) {\n  return ${result};\n}\n`)
      .join('\n'),
    'libs/ui/ui.ts': `export function element(tag: string, textContent = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent });
}

export function field(name: string): HTMLInputElement {
  return Object.assign(document.createElement('input'), { ariaLabel: name });
}

export function say(text: string): void {
  document.querySelector('output').textContent = text;
}
`,
    'apps/api/server.js': server(),
    'apps/shop/index.html': `<!doctype html>\n<nav></nav><main></main><output></output>\n<script type="module" src="/main.ts"></script>\n`,
    'apps/shop/main.ts': main(),
    'apps/shop/client.ts': `export async function ask(name: string): Promise<number> {\n  return Number(await (await fetch('/api/' + name)).text());\n}\n`,
    'apps/shop/vite.config.js': `const server = { host: '127.0.0.1', port: ${PORTS.shop}, proxy: { '/api': 'http://127.0.0.1:${PORTS.api}' } };
export default { plugins: [], cacheDir: '../../.nx/vite', server, preview: server };\n`,
    'apps/shop-e2e/playwright.config.js': config(serve, chromium),
    'apps/shop-e2e/steps.ts': `export async function order(page, amount: string) {\n  await page.getByLabel('amount').fill(amount);\n  await page.getByRole('button').click();\n}\n`,
    ...Object.fromEntries(GOODS.flatMap(filesOfGood)),
  };
}
