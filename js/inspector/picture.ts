// The live picture of the current page. It is asked for only while someone can see it.
import { emptyState, fill, h, part, whenChanged } from './dom.ts';
import { pause, Refused, request } from './server.ts';
import { currentPage, onChange, state } from './state.ts';
import { visible } from './text.ts';

const RETRY_MS = 1000;

async function watch(page: string, frame: HTMLElement, signal: AbortSignal) {
  let after: string | undefined;
  while (!signal.aborted) {
    try {
      const response = await request('/api/picture', { page, after }, signal);
      if (response.status === 204) continue;
      const image = h('img', {
        alt: 'The page as it looks now',
        src: URL.createObjectURL(await response.blob()),
      });
      // Decoded before it is shown, so that the picture never blinks.
      await image.decode().finally(() => URL.revokeObjectURL(image.src));
      after = response.headers.get('x-picture') ?? undefined;
      if (!signal.aborted) fill(frame, image);
    } catch (error) {
      if (error instanceof Refused && !frame.querySelector('img')) {
        fill(frame, emptyState('No picture yet', visible(error.message)));
      }
      await pause(RETRY_MS);
    }
  }
}

export function startPicture() {
  const frame = part('picture');
  const [pageChanged, needChanged] = [whenChanged(), whenChanged()];
  let watching = new AbortController();
  let isInView = false;

  function draw() {
    const page = currentPage();
    const isStatic = page?.runtime === 'static';
    pageChanged([page?.handle, isStatic], () =>
      fill(
        frame,
        !page && emptyState('No page is open', 'A live picture appears here when one is opened.'),
        isStatic && emptyState('No picture', 'This site’s tools run with no browser.'),
      ),
    );
    const isNeeded = isInView && !document.hidden && !isStatic && state.connection === 'live';
    needChanged([page?.handle, isNeeded], () => {
      watching.abort();
      watching = new AbortController();
      if (page && isNeeded) watch(page.handle, frame, watching.signal);
    });
  }

  new IntersectionObserver((entries) => {
    isInView = entries.at(-1)?.isIntersecting ?? false;
    draw();
  }).observe(frame);
  document.addEventListener('visibilitychange', draw);
  onChange(draw);
}
