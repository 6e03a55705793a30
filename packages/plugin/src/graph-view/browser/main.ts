// The script of a page that `nx-impact graph` writes. It runs in the browser, before Nx's viewer does.
import type { Core } from 'cytoscape';
import { type PageView, VIEWS_ID } from '../page-data';
import { arrangeAlways } from './arrange';
import { bannerOf } from './banner';
import { watchDrawings } from './canvas';
import { currentDirection, keepPlace } from './history';
import { addDetails } from './panel';
import { asProjectGraph } from './project-graph';
import { PAGE_STYLE } from './styles';

declare global {
  interface Window {
    projectGraphResponse: object;
  }
}

const views: PageView[] = JSON.parse(document.getElementById(VIEWS_ID)?.textContent ?? '[]');
const wanted = new URLSearchParams(location.search).get('view');
const shown = views.find(({ key }) => key === wanted) ?? views[0];
if (shown) show(shown);

function show(view: PageView): void {
  window.projectGraphResponse = { ...window.projectGraphResponse, ...asProjectGraph(view) };
  document.head.append(Object.assign(document.createElement('style'), { textContent: PAGE_STYLE }));
  keepPlace();

  const banner = bannerOf(view);
  const currentDrawing = watchDrawings();
  let arranged: Core | undefined;
  // Nx makes a new drawing whenever the user comes back from the tasks or from a node's details.
  const observer = new MutationObserver(() => {
    const cy = currentDrawing();
    if (!cy || !location.hash.startsWith('#/projects')) return;
    if (cy !== arranged) {
      arranged = cy;
      cy.container()?.after(banner);
      arrangeAlways(cy, view, banner, currentDirection());
    }
    addDetails(cy, view);
  });
  observer.observe(document.documentElement, { childList: true, characterData: true, subtree: true });
}
