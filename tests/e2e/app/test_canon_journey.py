"""Findings and their answers in real Chromium, and the write gate in every process of the stack."""

import pytest
from playwright.sync_api import expect

from tests.e2e.stack.conftest import Spy
from tests.support.browser import button, dialog, settle
from tests.support.services.novelist import prose_of
from tests.support.stack import Stack, until

BOOK = "the-drowned-bell"
NAMES = ("Ilka", "Bram", "Corvin")


def eyes(colour):
    return prose_of(ending="\n\n".join(f"{name}'s eyes were {colour}." for name in NAMES))


@pytest.mark.stack
def test_a_draft_changes_eye_colours_and_each_answer_does_what_it_says(tmp_path, openai, page):
    openai.answers.instead["prose"] = [eyes("grey"), eyes("green")]
    variables = {**openai.variables, "INKREEL_LLM": "openai", "INKREEL_EMBEDDER": "openai"}
    variables["INKREEL_WEEKLY_STYLE_REVIEW"] = "true"

    with Stack(tmp_path / "home", **variables, **Spy(tmp_path).variables) as stack:
        stack.ask("commission", "A mill.", "--chapters", 3, "--words", 100)
        stack.ask("write", BOOK)
        stack.ask("lock", BOOK, "--chapter", 1)
        page.goto(f"{stack.app}/draft?book={BOOK}&chapter=2")
        button(page, "Write it").click()
        page.get_by_role("menuitem", name="In one go").click()
        expect(button(page, "Fix the prose")).to_have_count(3)

        page.goto(f"{stack.app}/canon?book={BOOK}")
        cards = page.locator('[class*="st-key-card-finding-"]')
        expect(cards.first).to_contain_text("Ilka's eyes were grey")
        expect(cards.first).to_contain_text("Ilka's eyes were green")
        for left, answer in ((2, "Fix the prose"), (1, "Update the canon"), (0, "Ignore")):
            settle(page)
            button(cards.first, answer).click()
            expect(cards).to_have_count(left)
        stack.ask("lock", BOOK, "--chapter", 2)
        assert not stack.ask("findings", BOOK)
        prompt = stack.ask("context", BOOK, "--chapter", 3)["prompt"]
        for name, told, true in (
            ("Ilka", "grey", "grey"),
            ("Bram Oller", "green", "green"),
            ("Corvin", "green", "grey"),
        ):
            assert f"{name.split()[0]}'s eyes were {told}" in prompt
            assert f"{name}, eye colour: {true}" in prompt

        page.goto(f"{stack.app}/canon?book={BOOK}&view=entities")
        button(page, "Edit").click()
        page.get_by_role("textbox", name="Other names").fill("bram oller")
        page.keyboard.press("Tab")
        settle(page)
        button(dialog(page, "Bram Oller"), "Save").click()
        expect(page.get_by_text("is its name")).to_be_visible()
        assert "is its name" in stack.run("cast", BOOK, "Ilka", "--alias", "Ilka").stderr

        review = stack.api("GET", "deployments/name/review-style/style")
        assert [schedule["active"] for schedule in review["schedules"]] == [True]
        stack.api("POST", f"deployments/{review['id']}/create_flow_run", {})  # as its tick would
        until(lambda: list(stack.home.rglob("reviews.json")), "the style review")

        (tmp_path / "meddle").touch()
        assert "is its name" in stack.run("write", BOOK).stderr
        assert stack.ask("runs")[0]["state"] == "failed"
