const PROJECTS = '#/projects';

/**
 * Every node on show, with what is used to the right of its user.
 * Nx 22.3 enters this mode with everything hidden, unless it has a query: a blank one will do.
 */
const OPENING = { mode: 'individual', query: ' ', rankDir: 'LR' };

/** What Nx keeps in the address: its settings, and a focus or a trace. */
interface State {
  readonly c?: { readonly mode?: string; readonly rankDir?: string };
  readonly s?: object;
}

/** Makes Back, a reload and the tab "Projects" each return to the view as it was. */
export function keepPlace(): void {
  let lastPlace = addressOf({});
  let hasActed = false;
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => (hasActed = true), true);
  for (const type of ['popstate', 'pageshow']) addEventListener(type, () => (hasActed = false));

  /** Where to go in place of an address that has no settings, at which Nx would open on folders. */
  const correctionOf = (hash: string) => {
    if (!hash.startsWith(PROJECTS) || hash.includes('rawGraph=')) return undefined;
    const state = stateIn(hash);
    if (!state?.c?.mode) return state ? addressOf(state) : lastPlace;
    lastPlace = hash;
    return undefined;
  };
  history.replaceState(history.state, '', correctionOf(location.hash || PROJECTS) ?? location.hash);

  const [push, replace] = [history.pushState.bind(history), history.replaceState.bind(history)];
  const follow = () => {
    const correction = correctionOf(location.hash);
    if (correction) queueMicrotask(() => location.replace(correction));
  };
  history.replaceState = (...entry) => {
    replace(...entry);
    follow();
  };
  // Nx adds an entry whenever it has drawn. After Back that would bury the entry before it, and so trap the user.
  history.pushState = (state, title, url) => {
    (hasActed && url !== location.hash ? push : replace)(state, title, url);
    follow();
  };
}

export function currentDirection(): string {
  return stateIn(location.hash)?.c?.rankDir ?? OPENING.rankDir;
}

/** A static page takes its state after the `#`, in the form in which `nx graph` passes it to a served one. */
function addressOf({ c, s }: State): string {
  return `${PROJECTS}?rawGraph=${encodeURIComponent(JSON.stringify({ config: { ...OPENING, ...c }, state: s }))}`;
}

function stateIn(hash: string): State | undefined {
  const encoded = new URLSearchParams(hash.split('?')[1]).get('graph');
  try {
    return encoded ? JSON.parse(decodeURIComponent(atob(encoded))) : undefined;
  } catch {
    return undefined;
  }
}
