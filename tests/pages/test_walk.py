"""A random walk over the workspace: all pages and exports agree, and Undo goes back a step."""

import base64
import csv
import gzip
import json
import random
import re
from collections import Counter
from dataclasses import dataclass, field, replace

import pytest
from streamlit.testing.v1 import AppTest

from cutline.decisions.decision import Decision
from cutline.reading.source import Source
from cutline.views.report import board_report
from pages import compare, threshold
from pages.parts import widgets
from pages.session import samples
from pages.session.draft import Draft, File
from pages.session.workspace import Workspace

PAGES = ("threshold", "choose", "segments", "compare", "share")
WORTH_WALKING = {("do_recall", "fn"), ("do_recall", "review"), ("do_rank", "by_loss")}


def orders(seed):
    rng, rows = random.Random(seed), []
    for _ in range(240):
        fraud = rng.random() < 0.3
        score, rival = (round(rng.betavariate(2 + 2 * fraud, 4 - 2 * fraud), 6) for _ in "12")
        rows.append((int(fraud), score, rival, rng.randint(5, 90), rng.choice(["BR", "DE"])))
    return rows


FILES = {"a.csv": orders(1), "b.csv": orders(2)}


def as_csv(name):
    lines = ["label,score,score_old,amount,country", *(",".join(map(str, r)) for r in FILES[name])]
    return "\n".join(lines).encode()


@dataclass(frozen=True)
class Said:
    """What the user has said so far, kept apart from the workspace."""

    file: str = "a.csv"
    where: tuple = ()
    fp: float = 1
    fn: float = 1
    by_amount: bool = False
    by_loss: bool = False
    review: float | None = None
    require: tuple = ()
    scenarios: dict = field(default_factory=dict)

    @property
    def rows(self):
        return [r for r in FILES[self.file] if not self.where or f"country={r[4]}" in self.where]

    def tier(self, row, thresholds):
        score = row[1] * row[3] if self.by_loss else row[1]
        act, widest = (bool(t) and score >= float(t) for t in (thresholds[0], thresholds[-1]))
        return "act" if act else "review" if widest else "pass"

    def count(self, thresholds):
        """Caught at once, false alarms, misses and reviews; and the cost."""
        cells, cost = Counter(), 0
        for row in self.rows:
            tier = self.tier(row, thresholds)
            cell = "review" if tier == "review" else f"{tier} {row[0]}"
            miss = self.fn * (row[3] if self.by_amount else 1)
            cost += {"act 0": self.fp, "pass 1": miss, "review": self.review}.get(cell, 0)
            cells[cell] += 1
        return tuple(cells[c] for c in ("act 1", "act 0", "pass 1", "review")), pytest.approx(cost)


def script():
    from importlib import import_module

    import streamlit as st

    for action in st.session_state.pop("actions", []):
        action()
    for name in st.session_state.pages:
        with st.container(key=f"page {name}"):
            import_module(f"pages.{name}").show()


class Walk:
    """Each `do_` method is one action. It gives what has then been said, or None to pass."""

    def __init__(self, seed):
        self.rng, self.saved = random.Random(seed), None
        self.space = Workspace(samples.open_sample("mugs"))
        self.app = AppTest.from_function(script, default_timeout=300)
        self.app.session_state.workspace = self.space
        self.said = self.do_load()

    def draw(self, *pages, actions=()):
        self.app.session_state.pages, self.app.session_state.actions = pages, actions
        assert not self.app.run().exception
        assert not self.app.error
        return dict(zip(pages, self.app.main.children.values(), strict=True))

    def on_board(self, **message):
        self.draw(actions=[lambda: widgets.attempt(threshold._apply, message)])
        assert "refusal" not in self.app.session_state

    def do_load(self):
        name = self.rng.choice(list(FILES))
        assert self.space.load(Draft(File(Source(name, as_csv(name)))).with_roles(score="score"))
        return Said(name)

    def do_price(self):
        fp, fn = self.rng.choice([2, 4, 7.5]), self.rng.choice([1, 3, 20])
        self.on_board(prices={"fp": fp, "fn": fn}, threshold=f"{self.rng.uniform(0.3, 0.7):.2f}")
        return replace(self.said, fp=fp, fn=fn)

    def do_basis(self):
        if self.said.by_loss:
            return None
        box = self.draw("choose")["choose"].selectbox(key="bound Basis for a miss")
        box.set_value("" if self.said.by_amount else "amount").run()
        return replace(self.said, by_amount=not self.said.by_amount)

    def do_require(self):
        if self.said.review is not None:
            return None
        rules = (self.rng.choice(["recall>=0.8", "flagged<=40"]),)
        self.space.change(require=rules)
        return replace(self.said, require=rules)

    def do_band(self):
        is_on, price = self.said.review is None, self.rng.choice([0.25, 0.5])
        self.space.aim(is_on, **{"review_cost": price} if is_on else {})
        return replace(self.said, review=price if is_on else None)

    def do_rank(self):
        self.space.change(fn_cost=f"{self.said.fn}*amount", rank_by_loss=not self.said.by_loss)
        return replace(self.said, by_amount=True, by_loss=not self.said.by_loss)

    def do_recommended(self):
        self.space.look(current=self.space.study.recommended)
        return self.said

    def do_keep(self):
        said, texts = self.said, self.space.study.policy.texts
        name, prices = f"kept {len(said.scenarios)}", {"fp": said.fp, "fn": said.fn}
        new = {"name": name, "thresholds": texts, "prices": prices}
        self.on_board(scenarios=[*({"name": each} for each in said.scenarios), new])
        own = {part: getattr(said, part) for part in ("by_amount", "by_loss", "review")} | prices
        thresholds = [each for each in texts if each is not None]
        return replace(said, scenarios=said.scenarios | {name: (own, thresholds)})

    def do_recall(self):
        if not self.said.scenarios:
            return self.do_keep()
        name = self.rng.choice(list(self.said.scenarios))
        own, thresholds = self.said.scenarios[name]
        self.on_board(recall=name)
        assert list(self.space.study.policy.texts[: len(thresholds)]) == thresholds
        return replace(self.said, **own)

    def do_filter(self):
        where = () if self.said.where else (f"country={self.rng.choice(['BR', 'DE'])}",)
        assert self.space.load(self.space.completed.with_roles(where=where))
        return replace(self.said, where=where)

    def do_page(self):
        self.draw(self.rng.choice(["rows", "classes"]))

    def do_save(self):
        self.saved = Decision.of(self.space.study).to_bytes(), self.said

    def do_load_decision(self):
        if not self.saved:
            return self.do_save()
        content, said = self.saved
        self.space.take(Decision.load(Source("decision.json", content)))
        return replace(said, file=self.said.file, require=said.require * (said.review is None))


def payload(page):
    return json.loads(json.loads(page.get("bidi_component")[0].proto.json)["state"])


def texts_of(page):
    return [each.proto.body for each in page.get("html")]


def table_of(page):
    html = next(each for each in texts_of(page) if "<table" in each)
    return [re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row) for row in html.split("<tr")[2:]]


def number(text):
    return float(text.replace(",", ""))


def stops(about):
    return about["cut"], about["review_cut"] or about["cut"]


def cells_of(about):
    act, widest = stops(about)
    return act["tp"], act["fp"], widest["fn"], widest["flagged"] - act["flagged"]


def agreed_board(walk, tmp_path, command):
    """Checks every page and export against the slow count, and gives what the board shows."""
    said, space, before = walk.said, walk.space, walk.space.state
    pages = walk.draw(*PAGES)
    assert space.state is before, "drawing a page changed the workspace"
    board = payload(pages["threshold"])
    thresholds = [stop["threshold"] for stop in stops(board)]
    cells, cost = said.count(thresholds)
    tp, fp, fn, reviews = cells

    assert cells_of(board) == cells
    assert (board["prices"]["fp"], board["prices"]["fn"]) == (said.fp, said.fn)
    assert (board["review"] and board["review"]["price"]) == said.review
    assert space.settings.require == said.require * (said.review is None)
    assert [each["name"] for each in board["scenarios"]] == list(said.scenarios)
    for shown, (own, typed) in zip(board["scenarios"], said.scenarios.values(), strict=True):
        own_cells, own_cost = replace(said, **own).count(typed)
        assert cells_of(shown) == own_cells
        assert "elsewhere" not in shown or shown["elsewhere"]["cost"] == own_cost

    _, rule, _, _, missed, alarms, _, _, total = table_of(pages["choose"])[-1]
    best_cells, best_cost = said.count(rule.replace("flag nothing", "").split(", review "))
    assert (number(alarms), number(missed), number(total)) == (*best_cells[1:3], best_cost)

    *segments, everything = table_of(pages["segments"])
    for rows in (segments, [everything]):
        sums = [sum(number(row[at]) for row in rows) for at in (1, 3, 4, -1)]
        assert sums == [len(said.rows), fp, fn, cost]

    first = compare.matched_cuts(space)[0]
    assert (first.cut.tp, first.cut.fp, first.widest.fn, first.cost) == (tp, fp, fn, cost)

    headline, lead = texts_of(pages["share"])[:2]
    assert not thresholds[0] or f"≥ {thresholds[0]}" in headline
    assert re.search(rf"(Catches|acts on) {tp}\b.* misses {fn}\..*aises {fp} false", lead)

    decision = Decision.of(space.study).to_bytes()
    expected = json.loads(decision)["expected"]
    assert (expected["matrix"]["tp"], expected["matrix"]["fp"]) == (tp, fp)
    assert (expected.get("review", {}).get("reviewed", 0), expected["cost"]["total"]) == (
        reviews,
        cost,
    )

    packed = re.search(r'state } = await unpack\("([^"]+)', board_report(space.study).html)[1]
    assert cells_of(json.loads(gzip.decompress(base64.b64decode(packed)))["state"]) == cells

    paths = [tmp_path / name for name in ("decision.json", "new.csv", "labels.csv")]
    paths[0].write_bytes(decision)
    paths[1].write_bytes(as_csv(said.file))
    assert command("apply", paths[0], paths[1], "-o", paths[2])[0] == 0
    labels = [row[-1] for row in csv.reader(paths[2].read_text("utf-8-sig").splitlines())][1:]
    names = {"act": "1", "pass": "0"} if said.review is None else {}
    tiers = (said.tier(row, thresholds) for row in FILES[said.file])
    assert labels == [names.get(tier, tier) for tier in tiers]
    return board


@pytest.mark.parametrize("seed", [3, 4])
def test_all_pages_and_exports_agree_after_every_step(seed, tmp_path, command):
    walk = Walk(seed)
    space, trail = walk.space, []
    board = agreed_board(walk, tmp_path, command)
    actions = [name for name in vars(Walk) if name.startswith("do_")] + ["undo"]
    actions += [name for name in actions if name != "do_load"] + ["do_recall", "do_band", "undo"]
    changed = set()
    for action in walk.rng.sample(actions, len(actions)):
        print(action)
        if action == "undo":
            if trail and space.past:
                space.undo()
                walk.said, earlier = trail.pop()
                board = agreed_board(walk, tmp_path, command)
                assert board == earlier
            continue
        before, said = space.state, walk.said
        walk.said = getattr(walk, action)() or said
        if space.state == before:
            assert walk.said == said
            continue
        trail.append((said, board))
        changed |= {(action, k) for k, v in vars(said).items() if v != getattr(walk.said, k)}
        space.undo()
        assert (space.state, payload(walk.draw("threshold")["threshold"])) == (before, board)
        space.redo()
        board = agreed_board(walk, tmp_path, command)
    assert changed >= WORTH_WALKING, "this seed tries too little: pick another"
