/** Whether text is drawn in a way that can be told from what lies behind it. */

/**
 * @typedef {import("../visibility.js").View} View
 * @typedef {{child?: Element, box: DOMRect}} Layer Something that an element draws.
 */

export const MIN_OPACITY = 0.1;
// From this radius on, a blur makes ordinary text unreadable, as sites do to a spoiler.
const MAX_BLUR_PX = 4;
// Two colours look the same when red, green and blue each differ by less than this, of 255.
const MIN_DIFFERENCE = 12;
// A picture behind a text is among the first children of one of its ancestors.
const SEARCHED_SIBLINGS = 20;
const COLOUR = /\b(rgba?|color|(ok)?l(ab|ch))\([^)]*\)/g;

/** @type {WeakMap<View, Layer[]>} Many texts share their ancestors, which are measured once. */
const knownLayers = new WeakMap();

/**
 * How much of an element its own opacity, filter and mask let through, from 0 to 1.
 * @param {CSSStyleDeclaration} style
 */
export function opacityOf({ opacity, filter, maskImage }) {
  const blur = /blur\(([\d.]+)/.exec(filter)?.[1] ?? 0;
  const mask = maskImage?.includes("url(") ? null : maskImage?.match(COLOUR);
  if (+blur >= MAX_BLUR_PX || mask?.every((colour) => alphaOf(colour) === 0)) return 0;
  return +opacity * +(/opacity\(([\d.]+)/.exec(filter)?.[1] ?? 1);
}

/**
 * @param {View} view That of the text's parent.
 * @param {DOMRect} line Where the text is.
 */
export function hasInk(view, line) {
  const { element, style, opacity } = view;
  // The visitor sees dots in place of the letters.
  if (/disc|circle|square/.test(style.getPropertyValue("-webkit-text-security"))) return false;
  /** @type {(colour: string, share?: number) => boolean} */
  const shows = (colour, share = 1) =>
    colour !== "none" &&
    alphaOf(colour) * share * opacity >= MIN_OPACITY &&
    !blendsIn(colour, view, line);
  if (element instanceof SVGElement)
    return shows(style.fill, +style.fillOpacity) || shows(style.stroke, +style.strokeOpacity);
  return (
    shows(style.webkitTextFillColor) ||
    (parseFloat(style.webkitTextStrokeWidth) > 0 && shows(style.webkitTextStrokeColor)) ||
    isFilledByBackground(view)
  );
}

/**
 * A heading in a gradient has transparent letters, with a background that is cut to their shape.
 * @type {(view: View | undefined) => boolean}
 */
function isFilledByBackground(view) {
  if (!view) return false;
  const { style, parent } = view;
  return (
    (style.backgroundClip.includes("text") && isPainted(style)) || isFilledByBackground(parent)
  );
}

/**
 * Whether a text has the colour of a plain background behind it, as white on white has.
 * @type {(colour: string, view: View, line: DOMRect) => boolean}
 */
function blendsIn(colour, view, line) {
  const path = [view];
  let last = view;
  while (!isPainted(last.style) && last.parent) path.push((last = last.parent));
  const { backgroundColor, backgroundImage, colorScheme } = last.style;
  if (backgroundImage !== "none") return false;
  const isDark =
    colorScheme.includes("dark") &&
    (!colorScheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  const canvas = isDark ? "rgb(18, 18, 18)" : "rgb(255, 255, 255)";
  return (
    isAlike(colour, isPainted(last.style) ? backgroundColor : canvas) &&
    !(view.style.textShadow.match(COLOUR) ?? []).some((shadow) => !isAlike(shadow, colour)) &&
    !path.some((each, index) => hasLayerAt(line, each, path[index - 1]?.element))
  );
}

/**
 * Whether an element draws something else where a line is, such as a banner's picture.
 * @param {DOMRect} line
 * @param {View} view The element's.
 * @param {Element | undefined} holder The child that holds the line.
 */
function hasLayerAt(line, view, holder) {
  const [x, y] = [line.x + line.width / 2, line.y + line.height / 2];
  const layers = knownLayers.get(view) ?? layersOf(view.element);
  knownLayers.set(view, layers);
  return layers.some(
    ({ child, box }) =>
      (!child || child !== holder) &&
      box.left < x &&
      x < box.right &&
      box.top < y &&
      y < box.bottom,
  );
}

/**
 * The boxes of an element's first children, and of a `::before` or `::after` that is laid over it.
 * @type {(element: Element) => Layer[]}
 */
function layersOf(element) {
  /** @type {Layer[]} */
  const layers = [];
  let child = element.firstElementChild;
  for (let count = 0; child && count < SEARCHED_SIBLINGS; count++) {
    // A wrapper around a positioned picture has no size of its own.
    const picture = child.querySelector("img, video");
    for (const box of [...child.getClientRects(), ...(picture?.getClientRects() ?? [])])
      layers.push({ child, box });
    child = child.nextElementSibling;
  }
  for (const name of ["::before", "::after"]) {
    const style = getComputedStyle(element, name);
    if (style.content !== "none" && style.position === "absolute" && isPainted(style))
      layers.push({ box: element.getBoundingClientRect() });
  }
  return layers;
}

/** @param {CSSStyleDeclaration} style */
const isPainted = (style) => style.backgroundImage !== "none" || alphaOf(style.backgroundColor) > 0;

/** @param {string} colour As it is computed: `rgba(0, 0, 0, 0.5)` or `oklch(0 0 0 / 0.5)`. */
const alphaOf = (colour) => +(/(?:^rgba\(.*,|\/) ([\d.e-]+)\)$/.exec(colour)?.[1] ?? 1);

/** @type {(colour: string, background: string) => boolean} */
function isAlike(colour, background) {
  // What lies behind a background that is partly transparent is not known.
  if (alphaOf(background) < 1) return false;
  const [a, b] = [colour, background].map((each) => /^rgba?\((\d+), (\d+), (\d+)/.exec(each));
  if (!a || !b) return colour === background;
  return [1, 2, 3].every((channel) => Math.abs(+a[channel] - +b[channel]) < MIN_DIFFERENCE);
}
