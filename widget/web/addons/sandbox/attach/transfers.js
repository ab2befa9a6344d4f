/** Takes the files that the visitor drops on the chat, or pastes into it. */

/**
 * @param {() => boolean} isOn Whether files can be attached now.
 * @param {(files: File[]) => void} take
 */
export function onFilesGiven(isOn, take) {
  /**
   * A card's own file input keeps what is dropped on it.
   * @param {DragEvent} event
   */
  const isOurs = ({ dataTransfer, target }) =>
    isOn() &&
    !!dataTransfer?.types.includes("Files") &&
    !(target instanceof Element && target.matches(".upload input"));
  /** @param {boolean} isOver */
  const mark = (isOver) => document.body.classList.toggle("dropping", isOver);

  document.addEventListener("dragover", (event) => {
    if (mark(isOurs(event))) event.preventDefault();
  });
  document.addEventListener("dragleave", () => mark(false));
  document.addEventListener("drop", (event) => {
    mark(false);
    if (!isOurs(event)) return;
    event.preventDefault();
    take([...(event.dataTransfer?.files ?? [])]);
  });
  document.addEventListener("paste", (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    const text = event.clipboardData?.getData("text/plain");
    // A spreadsheet puts a picture of the copied cells beside their text, and the text is meant.
    const isPicture = (/** @type {File} */ { type, name }) =>
      type.startsWith("image/") && !text?.includes(name);
    if (!isOn() || !files.length || (text && files.every(isPicture))) return;
    event.preventDefault();
    take(files);
  });
}
