/**
 * Watches every download of the worker, because Pyodide reports no progress and hangs if a file is
 * cut off.
 */

// A connection can die without any error, as when a phone changes networks, so silence is a
// failure.
const SILENCE_MS = 60000;

/**
 * Replaces the worker's `fetch` with one that reports progress and failures.
 * @param {URL} folder
 * @param {Record<string, number>} sizes The size of each large file, by its path in the folder.
 * @param {(bytes: {loaded: number, total: number}) => void} onProgress
 * @param {(cause: string) => void} onFailure
 */
export function watchDownloads(folder, sizes, onProgress, onFailure) {
  const network = fetch.bind(self);
  let [loaded, total, unfinished, percent] = [0, 0, 0, -1];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let silence;

  /** @param {number} bytes */
  function heard(bytes) {
    loaded += bytes;
    clearTimeout(silence);
    if (unfinished) silence = setTimeout(onFailure, SILENCE_MS, "The download has stalled.");
    if (total && percent !== (percent = Math.floor((100 * loaded) / total)))
      onProgress({ loaded, total });
  }

  /**
   * @param {Promise<Response>} answer
   * @param {number} size
   */
  async function follow(answer, size) {
    unfinished++;
    total += size;
    heard(0);
    const response = await answer;
    if (!response.ok) throw new Error(`the host answered ${response.status}`);
    const reader = response.clone().body?.getReader();
    let left = size;
    for (let chunk; (chunk = (await reader?.read())?.value);) {
      const counted = Math.min(chunk.length, left);
      left -= counted;
      heard(counted);
    }
    unfinished--;
    heard(left);
  }

  self.fetch = (resource, options) => {
    const url = new URL(resource instanceof Request ? resource.url : resource, self.location.href);
    const size =
      options?.method === "HEAD" ? 0 : (sizes[url.pathname.slice(folder.pathname.length)] ?? 0);
    // Revalidate every file, because a static host may let the browser keep one from an earlier
    // export.
    const answer = network(resource, { cache: "no-cache", ...options });
    follow(answer, size).catch((error) => onFailure(`${url}: ${error.message}.`));
    return answer;
  };
}
