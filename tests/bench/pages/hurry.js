// Runs in the frame. It clicks a suggestion as soon as one shows, and records when the answer's
// first word appears.
window.firstWord = new Promise((resolve) => {
  let clicked = false;
  new MutationObserver(() => {
    const suggestion = document.querySelectorAll("#suggestions button")[window.suggestion];
    if (suggestion && !clicked && !document.body.hidden) {
      clicked = true;
      setTimeout(() => suggestion.click());
    }
    if (document.querySelector("[role=log] .assistant")?.textContent)
      resolve(performance.timeOrigin + performance.now());
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
});
