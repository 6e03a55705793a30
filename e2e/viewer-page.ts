import { pathToFileURL } from 'node:url';
import { chromium, type Browser } from 'playwright-core';
import which from 'which';

export const chromiumPath = process.env.CHROMIUM_PATH ?? which.sync('chromium', { nothrow: true });

export const launch = () =>
  chromium.launch({ executablePath: chromiumPath!, args: ['--disable-gpu', '--disable-quic'] });

/** The viewer draws on a canvas, so this asks its Preact tree, whose children are `__k`, for the drawing. */
function defineDrawing() {
  window.drawing = () => {
    const tree = [document.getElementById('app')?.__k];
    for (const vnode of tree) tree.push(...(vnode?.__k ?? []));
    return tree.map((vnode) => vnode?.props?.value?.orchestrator).find(Boolean)?.renderer.cy;
  };
}

/** What a user sees. A node counts only if it is on the screen and clear of the panel on the left. */
function look() {
  const cy = window.drawing();
  const isInSight = (node) => {
    const { x1, x2, y1, y2 } = node.renderedBoundingBox();
    return x1 >= 400 && y1 >= 0 && x2 <= innerWidth && y2 <= innerHeight;
  };
  const nodes = cy?.nodes('[type="project"]').filter(isInSight).toArray() ?? [];
  const labelOf = (element) => element.style('label').replaceAll('\u200b', '');
  const boxed = (node) => [...node.parent().map(labelOf), labelOf(node)].join(': ');
  const arrows = cy?.edges().toArray() ?? [];
  const endsOf = (edge) => `${labelOf(edge.source())} > ${labelOf(edge.target())}`;
  return {
    nodes: nodes.map(boxed).sort(),
    orange: nodes.filter((node) => node.style('background-color') === 'rgb(251,146,60)').map(labelOf),
    isReadable: nodes.every((node) => node.numericStyle('font-size') * cy.zoom() >= 10),
    labels: Object.fromEntries(arrows.map((edge) => [endsOf(edge), labelOf(edge)])),
    colours: Object.fromEntries(arrows.map((edge) => [endsOf(edge), edge.style('line-color')])),
  };
}

/** A page of the viewer in a window of 1280×800, with no network. */
export async function openViewer(browser: Browser, file: string, hash = '') {
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(120_000);
  const errors: string[] = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  await page.addInitScript(defineDrawing);
  await page.goto(pathToFileURL(file).href + hash);

  /** The viewer draws several times as it starts, so this waits for the expectation to hold. */
  async function shows(expected: object) {
    const deadline = Date.now() + 120_000;
    for (;;) {
      try {
        const seen = await page.evaluate(look);
        expect({ ...seen, errors }).toMatchObject({ isReadable: true, errors: [], ...expected });
        // Nx writes its state to the address last.
        expect(page.url()).toContain('graph=');
        return seen;
      } catch (error) {
        if (Date.now() > deadline || errors.length > 0) throw error;
        await page.waitForTimeout(250);
      }
    }
  }

  /** Clicks a node, or the middle of the edge between two, with the mouse. Gives Nx's panel on it. */
  async function click(...names: string[]) {
    const { x, y } = await page.evaluate((names) => {
      const [from, to] = names.map((name) => window.drawing().nodes(`[name="${name}"]`));
      const element = to ? from.edgesTo(to) : from;
      window.drawing().center(element);
      return to ? element.renderedMidpoint() : element.renderedPosition();
    }, names);
    await page.mouse.click(x, y);
    const subject =
      names.length > 1 ? `[title="${names[0]}"] ~ [title="${names[1]}"]` : `h2:text-is("${names[0]}")`;
    const panel = page.getByRole('region').filter({ has: page.locator(subject) });
    await panel.waitFor();
    return panel;
  }
  return { page, shows, click };
}
