"""Writing, judging and rewriting, and what each prompt holds."""

import re

import pytest

from agents.arthur.story import Plan
from inkreel.checks import Outcome
from inkreel.errors import Conflict, InvalidInput, ProviderError
from operations.books.chapters import chapter_versions, save_chapter
from operations.episodes.produce import Choices, produce_episode
from operations.lint.phrases import own_text, phrases, reviews, save_own_text
from operations.writing.commissions import start_arc, start_replan
from operations.writing.feedback import list_feedback, paragraphs_quoted
from operations.writing.phrase_review import start_review
from operations.writing.plans import save_plan
from operations.writing.world import start_summing_up
from tests.support.arthur_kit import Office, block, files_with
from tests.support.services.novelist import MARKER, prose_of
from tests.support.services.openai_server import completion, error

FILTERED = " ".join(
    f"She {verb} the cold." for verb in ("felt", "noticed", "saw", "heard", "sensed") * 2
)


def test_the_prompt_holds_its_blocks_in_order_and_only_this_chapters_cast(office):
    office.commission().write()
    office.lock(1)
    office.write()
    prompt = office.last_asked()
    assert re.findall(r"^<(\w+)>$", prompt, re.M) == [
        *("handoff", "threads", "previous_ending", "scene_state", "characters", "lore", "facts"),
        *("craft", "canon", "book_concept", "deep_viewpoint", "banned_phrases", "beats"),
        *("treatment", "task"),
    ]
    assert block(prompt, "handoff") == "Handoff of End 1. She is wet. He waits."
    assert block(prompt, "previous_ending") == office.chapter(1).working.text
    assert "Bram Oller" in prompt and "Corvin" not in prompt
    assert block(prompt, "lore") == "- the Old Mill: One on the Old Mill. Two here."
    assert block(prompt, "facts") == "<fact>Ilka has the brass key in End 1.</fact>"
    assert office.prompt(2).endswith(
        re.sub(r"(?s)(<book_concept>\n).*?\n</", r"\1[sealed]\n</", prompt)
    )
    assert MARKER in prompt and not files_with(office.workspace.home, MARKER)
    models = [office.answers.asked_for(field)[-1].model for field in ("seen_and_heard", "prose")]
    assert models == ["qwen3:8b", "llama3.3:70b"]


def test_drafts_build_on_drafts_wounds_last_and_nothing_later_gets_in(office):
    office.commission().write(count=3)
    state = block(office.last_asked(), "scene_state")
    assert "location: after End 2; wounds: a cut palm" in state and "dusk" in state
    office.lock(1, 2, 3)
    assert len(office.answers.asked_for("summary")) == 3  # a draft that was read is not read again
    assert not re.search("End [23]|World after", office.prompt(2))

    office.commission(series="the-salt-road")
    assert block(office.prompt(1), "handoff").startswith("Handoff of End 3.")
    assert "World after 3 chapters." in block(office.prompt(1), "world")
    assert MARKER not in office.last_asked("where_things_stand")


def test_czech_names_are_found_in_any_case_and_its_quotes_are_kept(office):
    office.commission("Dívka zdědí mlýn.", language="cs").write()
    assert office.chapter(1).working.text == prose_of("Czech", "End 1.")
    planned = office.chapter(2)
    save_plan(office.workspace, planned, Plan("Klíč", planned.plan.beats))
    prompt = office.prompt(2)
    assert "- Eliška:" in block(prompt, "characters") and "„" in block(prompt, "craft")
    assert re.findall(r"- ([^:]+):", block(prompt, "lore")) == ["mosazný klíč", "Starý mlýn"]


def test_a_czech_book_goes_from_commission_to_sequel_and_episode(gemini, tmp_path):
    roles = dict.fromkeys(("llm", "narrator", "embedder"), "gemini")
    office = Office(tmp_path, gemini, **roles, frame_size="128x72")
    office.commission("Dívka zdědí mlýn.", language="cs", chapters=2).write()
    office.rewrite(1, "Méně mouky.")
    office.lock(1)
    office.write()
    assert "## Poznámky ze zpětné vazby\n\n- Always: Méně mouky." in office.last_asked()
    office.lock(2)
    produce_episode(office.workspace, office.runner, office.book, 1, Choices(), yes=True)
    assert "„To ti to trvalo,“" in next(tmp_path.rglob("episode_1.srt")).read_text("utf-8")
    assert "### Kdo je kdo" in block(
        office.commission("", series="solna-stezka").prompt(1), "world"
    )
    assert not files_with(tmp_path, MARKER)


def test_beat_by_beat_each_has_the_state_that_the_last_one_left(office):
    office.commission()
    office.answers.instead["prose"] = [prose_of(ending="Knife down.")]
    office.write(by_beats=True)
    second = office.last_asked()
    assert block(second, "beats").startswith("1. Ilka crosses") and "Bram Oller" not in second
    assert "after Knife down" in block(second, "scene_state")
    assert block(second, "previous_ending").endswith("Knife down.")
    assert "Knife down.\n\nIlka put" in office.chapter(1).working.text


def test_a_failed_draft_is_revised_only_where_it_fails(office):
    office.commission()
    office.answers.instead["prose"] = [f"# Chapter 1\n\n{prose_of(ending=FILTERED)}"]
    missed = [{"beat": n, "happens": n == 1, "paragraph": 5} for n in (1, 2)]
    office.answers.instead["problems"] = [{"beats": missed, "problems": []}]
    office.write()
    planned = office.chapter(1)
    kept = prose_of().split("\n\n")[:4]
    assert planned.working.text.split("\n\n") == [
        *kept,
        "Mended in attempt 3.",
        "Mended in attempt 2.",
    ]
    assert (planned.appraisal.outcome, planned.appraisal.attempts) == (Outcome.PASSED, 3)
    assert len(office.answers.asked_for("problems")) == 2  # the lint had failed the first outright


def test_after_five_attempts_the_best_is_kept_with_its_findings(office):
    def judgement(count):
        problem = {"kind": "telling", "first_paragraph": 6, "last_paragraph": 6}
        problems = [{**problem, "remedy": f"One of {count}."}] * count
        return lambda question: {**office.answers.usual(question), "problems": problems}

    def revision(number):
        return {"passages": [{"passage": 1, "text": f"Attempt {number}."}]}

    office.commission()
    office.answers.instead["problems"] = list(map(judgement, (3, 1, 2, 4, 2)))
    office.answers.instead["passages"] = list(map(revision, range(2, 9)))
    assert "still has faults: telling" in office.write().warnings[0]
    planned = office.chapter(1)
    (fault,) = planned.appraisal.faults
    assert planned.appraisal.attempts == 5
    assert planned.working.text[slice(*fault["span"])] == "Attempt 2."


def test_a_cut_off_draft_is_continued_and_never_passed_as_whole(office):
    office.commission()
    office.server.faults = [None, completion(prose_of(ending="She reached the far"), "length")]
    office.write()
    assert office.chapter(1).working.text == prose_of(ending="End 1.")

    answer = office.server.answer
    office.server.answer = lambda request: (
        answer(request) if b"<task>" not in request.body else completion(prose_of(), "length")
    )
    office.write(count=2)
    assert office.chapter(2).appraisal.faults[0]["rule"] == "cut off"
    for going_on in (office.write, lambda: office.lock(2)):
        with pytest.raises(Conflict, match="Chapter 2 was cut off"):
            going_on()


def test_a_draft_is_kept_when_its_judge_is_down(office):
    office.commission()
    office.server.faults = [None, None, *[error(500, "Broken.")] * 4]
    assert "could not be judged" in office.write().warnings[0]
    assert office.chapter(1).appraisal.outcome is Outcome.UNCHECKED


def test_when_retrieval_fails_he_writes_on_and_warns(office):
    office.commission().write()
    office.lock(1)
    office.server.models.remove("text-embedding-3-small")
    assert "keywords alone" in office.write().warnings[0]
    assert office.chapter(2).standing == "draft"


def test_a_rewrite_is_a_new_version_and_a_passage_leaves_the_rest_alone(office):
    office.commission().write()
    office.rewrite(1, "Less flour.")
    whole = office.chapter(1).working.text
    assert whole.endswith("Rewritten 1.") and "- Less flour." in office.last_asked()
    office.rewrite(1, "Quicker.", paragraphs=paragraphs_quoted(whole, "flour sifted down"))
    assert (
        office.chapter(1).working.text
        == f"The door gave all at once.{whole[whole.index(chr(10)) :]}"
    )
    given = list_feedback(office.workspace, office.book, 1)
    assert [(one.version, one.answered_in) for one in given] == [(2, 3), (3, 4)]
    with pytest.raises(InvalidInput, match="2 times"):
        paragraphs_quoted("The mill.\n\nThe mill.", "mill")


def test_an_edit_made_while_he_writes_is_not_replaced(office):
    def meanwhile(question):
        seen = office.chapter(1).working
        save_chapter(office.workspace, seen, title="Mine", markdown="My own words.")
        return prose_of()

    office.commission().write()
    office.answers.instead["prose"] = [meanwhile]
    assert "you changed the chapter" in office.rewrite(1, "Shorter.").warnings[0]
    assert office.chapter(1).working.text == "My own words."
    assert chapter_versions(office.workspace, office.book, 1)[1][-1].text == prose_of()


def test_a_rewrite_that_leaves_most_out_does_not_replace_the_chapter(office):
    office.commission().write()
    office.answers.instead["prose"] = ["She went in."] * 2
    assert "far shorter" in office.rewrite(1, "Cut the crossing.").warnings[0]
    assert office.chapter(1).working.number == 2
    assert "Cut the crossing." in (judged := office.last_asked("problems")) and "None to" in judged


def test_prose_that_quotes_the_concept_is_refused_and_kept_nowhere(office):
    office.commission()
    office.answers.instead["prose"] = [
        lambda asked: prose_of(ending=block(asked.text, "book_concept"))
    ]
    office.write()
    assert office.chapter(1).standing == "draft" and not files_with(office.workspace.home, MARKER)


def test_a_chapter_that_the_model_will_not_read_holds_up_no_other(office):
    office.commission().write()
    office.answers.instead["summary"] = [*["No."] * 6, office.answers.usual]
    assert "the-drowned-bell, chapter 1" in office.write(count=2).warnings[0]
    assert office.chapter(2).reading.summary and office.chapter(3).standing == "draft"


def test_chapters_are_written_in_order(office):
    office.commission(chapters=2)
    with pytest.raises(Conflict, match="Chapter 1 comes first"):
        office.write(chapter=2)


def test_the_style_review_adds_only_real_tics_and_keeps_the_owners(office):
    workspace = office.commission().workspace
    office.write(count=2)
    save_own_text(workspace, "en", "bootlace logic\n", own_text(workspace, "en"))
    add, remove = ["knocked twice and stuck", "never written"], ["bootlace logic", "a testament to"]
    office.answers.instead["add"] = [{"add": add, "remove": remove}]
    start_review(workspace, office.runner)
    (review,) = reviews(workspace, "en")
    assert (review.added, review.removed) == (("knocked twice and stuck",), ("a testament to",))
    assert phrases(workspace, "en")[0] == "bootlace logic"
    with pytest.raises(Conflict, match="nothing since"):
        start_review(workspace, office.runner)


def test_with_the_model_down_each_operation_says_so_and_loses_nothing(office):
    workspace, runner = office.commission().workspace, office.runner
    office.write()
    before = office.chapter(1), office.chapter(2).plan
    office.server.stop()
    for work in (
        office.write,
        lambda: office.rewrite(1, "Colder."),
        lambda: start_replan(workspace, runner, office.book),
        lambda: start_arc(workspace, runner, "the-salt-road", (1, 2)),
        lambda: start_summing_up(workspace, runner, "the-salt-road", office.book),
        lambda: start_review(workspace, runner),
        lambda: office.lock(1),
    ):
        with pytest.raises(ProviderError, match="cannot be reached"):
            work()
    assert (office.chapter(1).working, office.chapter(2).plan) == (before[0].working, before[1])
    assert office.chapter(1).standing == "locked"
    assert [one.text for one in list_feedback(workspace, office.book, 1)] == ["Colder."]
