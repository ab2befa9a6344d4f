"""Has the tools of browser/pages/shows.* show things, and looks at what a browser keeps of them."""

from pathlib import Path

PAGES = Path(__file__).parents[1] / "browser" / "pages"
SOURCES = {
    "python": (PAGES / "shows.py").read_text(),
    "javascript": (PAGES / "shows.js").read_text(),
}
_STORED = """async () => {
  const texts = [];
  for (const { name } of await indexedDB.databases()) {
    const done = (asked) => new Promise((end) => (asked.onsuccess = () => end(asked.result)));
    const database = await done(indexedDB.open(name));
    for (const table of database.objectStoreNames) {
      const records = await done(database.transaction(table).objectStore(table).getAll());
      texts.push(JSON.stringify(records));
    }
    database.close();
  }
  return texts.join();
}"""


def display(kind, /, *args, **options):
    return {"kind": kind, "args": args, "options": options}


def show(visitor, *displays):
    """Returns what the model got back."""
    return visitor.call("show", displays=displays)


def show_unseen(visitor, *displays):
    """In JavaScript, with nothing of the displays among the call's arguments."""
    visitor.page.evaluate("displays => { window.displays = displays }", displays)
    return visitor.call("show")


def stored(page):
    """All that the page's origin has in IndexedDB, as text."""
    return page.evaluate(_STORED)


def download(visitor, control):
    """The name and the bytes."""
    with visitor.page.expect_download() as started:
        control.click()
    return started.value.suggested_filename, started.value.path().read_bytes()
