// In the frame: a visitor who clicks a suggestion as soon as it shows, and notes the answer's first word.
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
