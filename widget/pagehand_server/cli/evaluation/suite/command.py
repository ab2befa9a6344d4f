"""Sets up one site's assistant on a database of its own, and plays the cases against it."""

import fnmatch
import json
import sys
import tempfile
from contextlib import closing, redirect_stdout
from pathlib import Path

from ....config_file import load_config
from ....core.config import Config, parse_config
from ....core.errors import SetupError
from ....service.assistant import Assistant
from ..options import Options
from ..report import Score, printable
from ..trials import try_each
from .cases import Case, read_suite
from .frame import Frame
from .page import Page
from .play import Play, play
from .report import record, report

#: Who is signed in, on a site that serves nobody else, unless a case names its `user`.
_USER = "eval"


async def score_conversations(path: Path, options: Options) -> Score:
    cases = read_suite(path)
    if options.tools and not options.tools.is_file():
        raise SetupError(f"--tools names a Python file, such as tools.py; got {options.tools}.")
    file = options.config or Path("pagehand.toml")
    config = load_config(file)
    key = options.site or next(iter(config.sites))
    if key not in config.sites or (len(config.sites) > 1 and not options.site):
        raise SetupError(f"Name one of the sites of {file} with --site: {', '.join(config.sites)}.")
    user = _USER if config.sites[key].require_identity else None
    trials = [(number, case) for number, case in enumerate(cases) for _ in range(options.repeat)]
    plays: dict[int, list[Play]] = {}
    with tempfile.TemporaryDirectory() as folder:
        # A page with no file of its own still has the built-in tools and the API's operations.
        (no_tools := Path(folder, "tools.py")).touch()
        assistant = Assistant(_for_cases(config, key, options, Path(folder)))
        try:
            stage = _Stage(assistant, key, options.tools or no_tools, user)

            async def attempt(trial: tuple[int, Case]) -> tuple[int, Play]:
                return trial[0], await stage.play(trial[1])

            async for number, played in try_each(trials, attempt, lambda trial: trial[1].name):
                plays.setdefault(number, []).append(played)
                if options.json:
                    print(json.dumps(record(played)), flush=True)
        finally:
            await assistant.close()
    for warning in stage.warnings(cases):
        print(printable(f"Warning: {warning}"), file=sys.stderr)
    passed = [not played.misses for each in plays.values() for played in each]
    return Score(len(trials), len(passed), sum(passed), report(list(plays.values())))


def _for_cases(config: Config, key: str, options: Options, folder: Path) -> Config:
    """Returns the config with only this site, and with nothing that needs the real server."""
    settings = config.model_dump(exclude_unset=True)
    # A case names its user itself, so no token and no secret are needed.
    site = settings["sites"][key] | {"require_identity": False, "history": False}
    settings |= {"sites": {key: site}, "database": f"sqlite:///{folder / 'eval.db'}"}
    settings["limits"] = settings.get("limits", {}) | {"heavy_share": 1.0}
    if (options.model or options.base_url) and site.get("agent"):
        raise SetupError(f"The site {key} has its own agent, so leave out --model and --base-url.")
    if options.model and options.model != config.model:
        # The config's endpoint and settings are those of its own model.
        settings |= {"model": options.model, "base_url": None, "model_settings": {}}
    if options.base_url:
        settings["base_url"] = options.base_url
    return parse_config(settings, "the command's options", config.folder)


class _Stage:
    """Gives each play a new page and a new conversation."""

    def __init__(self, assistant: Assistant, key: str, tools: Path, user: str | None) -> None:
        self._assistant, self._key, self._tools, self._user = assistant, key, tools, user
        self._site = assistant.site(key)
        self._offered: set[str] = set()
        self._warnings: list[str] = []
        # Every case must see the same articles, even if one is saved meanwhile.
        assistant.content.close()
        if self._site.api and not assistant.operations(key):
            raise SetupError(
                "The site's OpenAPI file did not come. Start the site, or name a file."
            )

    async def play(self, case: Case) -> Play:
        frame = Frame(self._assistant, self._key, case.user or self._user)
        # What a tool prints must stay out of the report and the JSON.
        with redirect_stdout(sys.stderr), closing(Page(self._tools, self._site, case)) as page:
            played = await play(case.name, case.turns, frame, page)
        self._offered |= frame.offered | {c.name for turn in played.turns for c in turn.calls}
        self._warnings += frame.warnings
        return played

    def warnings(self, cases: list[Case]) -> list[str]:
        """Returns the server's warnings, and one for each name in a case that is no tool's."""
        warnings = list(self._warnings)
        operations = self._assistant.operations(self._key)
        turns = (turn for case in cases for turn in case.turns)
        for name in (pattern.tool for turn in turns for pattern in (*turn.calls, *turn.never)):
            is_operation = operations and ("*" in name or operations.declaration(name))
            # An agent has tools of its own, whose names are not known here.
            if not (self._site.agent or is_operation or fnmatch.filter(self._offered, name)):
                warnings.append(f'No case\'s page had a tool "{name}". Check it, and --tools.')
        return list(dict.fromkeys(warnings))
