import type { Core } from 'cytoscape';
import type { Detail, PageView } from '../page-data';
import { element, linkTo } from './elements';

const CLASS = 'nx-impact-details';

/** Adds to Nx's panel on the selected node or edge. It changes nothing if that is done, since a change calls it again. */
export function addDetails(cy: Core, view: PageView): void {
  const [selected] = cy.elements('[?selected]').toArray();
  const panel = document.querySelector('.right-4 [role=region]')?.lastElementChild;
  if (!panel || !selected) return;

  // Nx knows only the nodes of this view.
  for (const claim of panel.querySelectorAll('span')) {
    if (/^No direct depend/.test(claim.textContent ?? '')) claim.textContent = 'None in this view';
  }

  const previous = panel.querySelector<HTMLElement>(`.${CLASS}`);
  if (previous?.dataset.of === selected.id()) return;
  previous?.remove();
  const [first, second] = (selected.isEdge() ? [selected.source(), selected.target()] : [selected]).map(
    (node) => node.data('name'),
  );
  const subject = second
    ? view.edges.find(({ source, target }) => source === first && target === second)
    : view.nodes.find(({ name }) => name === first);
  if (!subject?.details?.length) return;
  const section = Object.assign(element('div', ...subject.details.flatMap(partsOf)), { className: CLASS });
  section.dataset.of = selected.id();
  // A way onwards belongs at the top, and the rest after Nx's own lists.
  if (subject.details.some(({ link }) => link)) panel.prepend(section);
  else panel.insertBefore(section, panel.lastElementChild);
}

function partsOf({ heading, lines = [], link }: Detail): HTMLElement[] {
  const list = element('ul', ...lines.map((line) => element('li', line)));
  // Folded, a long list does not push Nx's actions out of sight.
  const folded = heading ? [element('details', element('summary', heading), list)] : [];
  return [...folded, ...(link ? [linkTo(link)] : [])];
}
