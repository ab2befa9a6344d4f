/** Where content can be brought into sight: what scrolling reaches, less what boxes clip. */

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Area
 *   It is in the viewport's coordinates, and reaches beyond the viewport where scrolling does.
 *
 * @typedef {object} Areas Positioned content escapes some boxes, so each kind has its own area.
 * @property {Area} flow
 * @property {Area} absolute
 * @property {Area} fixed
 */

// Nothing can be read through a narrower gap. Text for screen readers is often given 1 px.
const MIN_PX = 3;
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const AXES = /** @type {const} */ ([
  { start: "left", end: "right", overflow: "overflowX", at: "scrollLeft", size: "scrollWidth" },
  { start: "top", end: "bottom", overflow: "overflowY", at: "scrollTop", size: "scrollHeight" },
]);
// `overflow` has no effect on these kinds of box.
const NEVER_CLIPS = /^(inline|table-row|table-(row|header|footer)-group)$/;
// With any of these, a box holds its fixed descendants as well as its absolute ones.
const HOLDS_FIXED = ["transform", "translate", "scale", "rotate", "perspective", "filter"];

/** @type {(a: Area, b: Area) => Area & {width: number, height: number}} */
export function overlap(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
  return { left, top, right, bottom, width: right - left, height: bottom - top };
}

/** @param {Area} area */
export const isEmpty = ({ left, top, right, bottom }) =>
  right - left < MIN_PX || bottom - top < MIN_PX;

/** @returns {Areas} */
export function areasOfPage() {
  const root = document.documentElement;
  const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const style = getComputedStyle(giverOfViewportOverflow());
  // The page takes its direction from the body, even where the root has another.
  const reversed = reversedByWriting(getComputedStyle(document.body ?? root));
  const flow = { ...viewport };
  AXES.forEach((axis, index) => {
    if (/hidden|clip/.test(style[axis.overflow])) return;
    const scroller = document.scrollingElement ?? root;
    Object.assign(flow, scrollRange(scroller, viewport, axis, reversed[index]));
  });
  return { flow, absolute: flow, fixed: viewport };
}

/**
 * The areas for an element's content.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Areas} outer Its parent's.
 * @returns {Areas}
 */
export function areasInside(element, style, outer) {
  if (style.display === "contents") return outer;
  const { position } = style;
  const isPlaced = position === "absolute" || position === "fixed";
  const cut = overlap(clipPath(element, style), isPlaced ? clip(element, style) : EVERYWHERE);
  const flow = contentArea(element, style, overlap(outer[isPlaced ? position : "flow"], cut));
  const holdsFixed =
    /paint|layout|strict|content/.test(style.contain) ||
    HOLDS_FIXED.some((name) => style.getPropertyValue(name) !== "none");
  return {
    flow,
    absolute: holdsFixed || position !== "static" ? flow : overlap(outer.absolute, cut),
    fixed: holdsFixed ? flow : overlap(outer.fixed, cut),
  };
}

/**
 * What a box's `overflow` makes of the area in which the box itself can be seen.
 * @type {(element: Element, style: CSSStyleDeclaration, own: Area) => Area}
 */
function contentArea(element, style, own) {
  if (isEmpty(own)) return NOWHERE;
  const containsPaint = /paint|strict|content/.test(style.contain);
  if (style.overflow === "visible" && !containsPaint) {
    // Until the visitor comes near such a box, the page is too short by the box's real height.
    const isDeferred =
      style.contentVisibility === "auto" && element.getBoundingClientRect().top <= own.bottom;
    return isDeferred ? { ...own, bottom: Infinity } : own;
  }
  if (NEVER_CLIPS.test(style.display) || element === giverOfViewportOverflow()) return own;

  const box = element.getBoundingClientRect();
  const padding = {
    left: box.left + parseFloat(style.borderLeftWidth),
    top: box.top + parseFloat(style.borderTopWidth),
    right: box.right - parseFloat(style.borderRightWidth),
    bottom: box.bottom - parseFloat(style.borderBottomWidth),
  };
  const opening = overlap(own, padding);
  const reversed = reversedByLayout(style);
  const area = { ...own };
  AXES.forEach((axis, index) => {
    const overflow = style[axis.overflow];
    if (overflow === "visible" && !containsPaint) return;
    const scrolls = /auto|scroll/.test(overflow) && !isEmpty(opening);
    const range = scrolls ? scrollRange(element, padding, axis, reversed[index]) : opening;
    [area[axis.start], area[axis.end]] = [range[axis.start], range[axis.end]];
  });
  return area;
}

/** The element whose `overflow` applies to the viewport, and not to its own box. */
function giverOfViewportOverflow() {
  const { documentElement: root, body } = document;
  return body && getComputedStyle(root).overflow === "visible" ? body : root;
}

/**
 * The two edges of all that a box can scroll to along one axis.
 * @param {Element} scroller
 * @param {Area} box
 * @param {(typeof AXES)[number]} axis
 * @param {boolean} isReversed Whether scrolling starts at the right or the bottom.
 */
function scrollRange(scroller, box, { start, end, at, size }, isReversed) {
  const length = Math.max(scroller[size], box[end] - box[start]);
  const first = (isReversed ? box[end] - length : box[start]) - scroller[at];
  return { [start]: first, [end]: first + length };
}

/** @param {CSSStyleDeclaration} style Says for each axis whether writing starts at its far end. */
function reversedByWriting({ writingMode, direction }) {
  const isRightToLeft = direction === "rtl";
  return writingMode.startsWith("horizontal")
    ? [isRightToLeft, false]
    : [writingMode.endsWith("rl"), isRightToLeft];
}

/** @param {CSSStyleDeclaration} style A reversed flex box, such as a chat log, turns one axis. */
function reversedByLayout(style) {
  const reversed = reversedByWriting(style);
  if (style.display.endsWith("flex") && style.flexDirection.endsWith("reverse")) {
    const isAcross = style.flexDirection.startsWith("row") === /^horiz/.test(style.writingMode);
    const axis = isAcross ? 0 : 1;
    reversed[axis] = !reversed[axis];
  }
  return reversed;
}

/** @type {(element: Element, style: CSSStyleDeclaration) => Area} What `clip: rect(…)` leaves. */
function clip(element, style) {
  const edges = style.getPropertyValue("clip").match(/auto|-?[\d.]+(e[+-]\d+)?/g) ?? [];
  if (edges.length !== 4) return EVERYWHERE;
  const box = element.getBoundingClientRect();
  const whole = [0, box.width, box.height, 0];
  const [top, right, bottom, left] = edges.map((edge, i) => (edge === "auto" ? whole[i] : +edge));
  return { left: box.x + left, top: box.y + top, right: box.x + right, bottom: box.y + bottom };
}

/**
 * The rectangle around what `clip-path` leaves. A path or an SVG shape counts as leaving all.
 * @type {(element: Element, style: CSSStyleDeclaration) => Area}
 */
function clipPath(element, style) {
  const [, shape, inner] = /^(inset|circle|ellipse|polygon)\((.*)\)/.exec(style.clipPath) ?? [];
  if (!shape) return EVERYWHERE;
  const { x, y, width, height } = element.getBoundingClientRect();
  const [sizes, centre = []] = inner
    .split(" round ")[0]
    .split(/\bat /)
    .map((part) => part.match(/calc\([^)]*\)|-?\d[^\s,]*/g) ?? []);
  /** @type {(xs: number[], ys: number[]) => Area} */
  const around = (xs, ys) => ({
    left: x + Math.min(...xs),
    top: y + Math.min(...ys),
    right: x + Math.max(...xs),
    bottom: y + Math.max(...ys),
  });

  if (shape === "inset") {
    const [top, right = top, bottom = top, left = right] = sizes;
    return {
      left: x + pixels(left, width),
      top: y + pixels(top, height),
      right: x + width - pixels(right, width),
      bottom: y + height - pixels(bottom, height),
    };
  }
  if (shape === "polygon") {
    const xs = sizes.filter((_, index) => index % 2 === 0).map((size) => pixels(size, width));
    const ys = sizes.filter((_, index) => index % 2 === 1).map((size) => pixels(size, height));
    return around(xs, ys);
  }
  const [cx, cy] = [pixels(centre[0] ?? "50%", width), pixels(centre[1] ?? "50%", height)];
  const [rx, ry = rx] = sizes.map((size) => pixels(size, Math.max(width, height)));
  return sizes.length ? around([cx - rx, cx + rx], [cy - ry, cy + ry]) : EVERYWHERE;
}

/**
 * @param {string} length As it is computed: `4px`, `50%` or `calc(100% - 4px)`.
 * @param {number} whole What a percentage refers to.
 */
function pixels(length, whole) {
  const terms = length.replaceAll(" ", "").match(/-?[\d.]+(e[+-]\d+)?%?/g) ?? [];
  return terms.reduce(
    (sum, term) => sum + parseFloat(term) * (term.endsWith("%") ? whole / 100 : 1),
    0,
  );
}
