/**
 * Splits long work into short slices, because the frame may share its thread with the site's page.
 */

const SLICE_MS = 10;

let since = 0;

/**
 * Lets the browser paint and take input, if the work has run for `SLICE_MS`. This uses a message,
 * because a background tab slows timers.
 */
export async function breathe() {
  if (performance.now() - since < SLICE_MS) return;
  await new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resume(port1.close());
    port2.postMessage(0);
  });
  since = performance.now();
}

/**
 * Calls `make` on each slice of the items, with pauses in between, and returns the results.
 * @template Item, Made
 * @param {Item[]} items
 * @param {(slice: Item[]) => Made} make
 */
export async function bySlice(items, make, size = 1000) {
  const made = [];
  for (let at = 0; at < items.length; at += size) {
    made.push(make(items.slice(at, at + size)));
    await breathe();
  }
  return made;
}

/**
 * Returns a stable sorted copy. This is a merge sort of its own, because `Array.sort` cannot pause.
 * @template Item
 * @param {Item[]} items
 * @param {(a: Item, b: Item) => number} compare
 */
export async function sorted(items, compare) {
  let runs = await bySlice(items, (slice) => slice.sort(compare));
  while (runs.length > 1) {
    const longer = [];
    for (let at = 0; at < runs.length; at += 2) {
      const [left, right = []] = runs.slice(at, at + 2);
      const merged = [];
      let [l, r] = [0, 0];
      while (l < left.length && r < right.length) {
        merged.push(compare(left[l], right[r]) <= 0 ? left[l++] : right[r++]);
        if (merged.length % 1000 === 0) await breathe();
      }
      longer.push(merged.concat(left.slice(l), right.slice(r)));
    }
    runs = longer;
  }
  return runs[0] ?? [];
}
