"""Upsets in a seeded order, several to a conversation. PAGEHAND_SOAK_TURNS sets how many."""

import os
import random
from collections import Counter

from playwright.sync_api import Error

from support.household import Household
from support.turns import CHANGES, DEVICES, STEPS, UPSETS, Shopper

TURNS = int(os.environ.get("PAGEHAND_SOAK_TURNS", "8"))
SEED = os.environ.get("PAGEHAND_SOAK_SEED", "0")
TURNS_A_CONVERSATION = 6
TOOLS = ["write"] * 4 + ["read"]
FAULTS = [
    "repeated writes",
    "lost messages",
    "stuck conversations",
    "wrong unknowns",
    "wrong results",
    "crossed users",
]


def converse(shopper, plan, tally):
    stage, asked, household = shopper.stage, [], Household(shopper)
    for step, upset, tool in plan:
        tally["turns"] += 1
        try:
            turn, result = household.suffer(step, upset, tool)
        except (AssertionError, Error) as error:
            print(f"Stuck at {step}, after {upset}, with {tool}: {error}")
            tally["stuck conversations"] += 1
            return
        household.speakers.setdefault(turn.n, household.person)
        tally["crossed users"] += household.on_screen()
        tally["changes of user"] += upset in CHANGES
        tally["turns with a second device"] += upset in DEVICES
        if household.speakers[turn.n] is not household.person:
            asked.clear()
            continue
        asked.append(turn)
        state = stage.call(turn.n)["state"]
        tally["interrupted writes"] += turn.interrupted
        if turn.interrupted:
            tally["wrong results"] += state != "unknown"
        elif turn.withheld:
            tally["wrong results"] += state != "failed" or stage.written(turn.n)
        else:
            tally["wrong unknowns"] += state == "unknown"
            tally["wrong results"] += result != turn.n
            tally["wrong results"] += turn.tool != "read" and not stage.written(turn.n)
    shown = shopper.log.locator(".user").all_text_contents()
    prompts = (
        [m.content for m in r.messages if m.role == "user"] for r in stage.model.requests[::-1]
    )
    heard = next((said for said in prompts if asked and asked[-1].message in said), [])
    tally["crossed users"] += household.mixed()
    tally["lost messages"] += sum(
        (shown.count(turn.message), heard.count(turn.message)) != (1, 1) for turn in asked
    )


def test_soak(browser, stage):
    chance, tally = random.Random(SEED), Counter(dict.fromkeys(FAULTS, 0))
    stage.site.writes.clear()
    for first in range(0, TURNS, TURNS_A_CONVERSATION):
        # The conversations that hold the last fifth of the turns have tools in Python.
        language = "python" if first + TURNS_A_CONVERSATION > TURNS * 0.8 else "javascript"
        plan = [
            (chance.choice(STEPS), chance.choice(UPSETS + CHANGES + DEVICES), chance.choice(TOOLS))
            for _ in range(min(TURNS_A_CONVERSATION, TURNS - first))
        ]
        with browser.new_context() as context:
            converse(Shopper(context.new_page(), stage).open(stage.shop(language)), plan, tally)
        tally[f"turns with {language}"] += len(plan)
        stage.mend()
        writes = Counter(write["n"] for write in stage.site.writes)
        tally["repeated writes"] = writes.total() - len(writes)
        print(dict(tally))
    assert {fault: tally[fault] for fault in FAULTS} == dict.fromkeys(FAULTS, 0)
    assert stage.model.refusals == []
    # Only the JavaScript tools say which page they wrote from.
    assert {"page" in write for write in stage.site.writes} == {True, False}


def test_each_change_of_user(shopper):
    tally = Counter()
    changes = ["sign in", "change user", "sign out", "sign out", "sign in"]
    converse(shopper, [(s, c, "write") for s, c in zip(STEPS, changes, strict=True)], tally)
    assert +tally == {"turns": 5, "changes of user": 5}


def test_a_second_device_at_each_step(shopper):
    tally = Counter()
    acts = ["device leaves", "device watches", "device reloads", "device leaves", "device watches"]
    converse(shopper, [(s, act, "write") for s, act in zip(STEPS, acts, strict=True)], tally)
    assert +tally == {"turns": 5, "turns with a second device": 5}
