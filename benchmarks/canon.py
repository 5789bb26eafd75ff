"""How well contradictions are caught: `python benchmarks/canon.py [--prose] [--limit N]`.

The cases are model-labelled. The test suite requires the rules to pass them, so they guard against
regressions and say little about unseen text. By default the rules get the labelled claims and no
model. With `--prose`, the configured model (INKREEL_LLM) extracts the claims from the passages and
judges the doubtful pairs.

A planted case is caught if it gives a finding. Every finding in an innocent case, and every one
after the first in a planted case, is a false alarm.
"""

import argparse
import re
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from inkreel.canon.extraction import extract_claims, judge_doubts
from inkreel.canon.predicates import load_predicates
from inkreel.canon.quotes import locate, stance_at
from inkreel.canon.rules import find_contradictions, find_doubtful_pairs
from inkreel.canon.statements import Stance, Statement
from inkreel.errors import InkreelError, InvalidInput, ProviderError
from inkreel.providers.context import ProviderContext
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.providers.protocols import LanguageModel

CASES = Path(__file__).with_name("canon_cases")


@dataclass(frozen=True)
class Passage:
    text: str
    quote: str
    entity: str
    predicate: str
    value: str


@dataclass(frozen=True)
class Case:
    language: str
    is_planted: bool
    number: int
    passages: list[Passage]
    aliases: list[str]

    def statement(
        self, id_: int, entity: int, claim: Any, moment: tuple[int, ...], stance: Stance
    ) -> Statement:
        """Make a statement of a `Passage` or an `ExtractedClaim`."""
        fact = claim.predicate, claim.value, claim.quote
        named = 0 if claim.value in self.aliases else None
        return Statement(id_, entity, *fact, moment, self.language, stance, named)


def load_cases() -> list[Case]:
    """Take the files in turns, so that any first few are a fair sample."""
    cases = []
    for path in sorted(CASES.glob("*.txt")):
        language, label = path.stem.split("-")
        for number, block in enumerate(path.read_text("utf-8").strip().split("\n\n")[1:], 1):
            lines = block.splitlines()
            aliases = lines.pop(0)[2:].split(", ") if block.startswith("=") else []
            passages = list(map(_passage, lines))
            cases.append(Case(language, label == "contradictions", number, passages, aliases))
    return sorted(cases, key=lambda case: case.number)


def _passage(line: str) -> Passage:
    prose, claim = line.split(" @ ")
    quote = prose[prose.index("[") + 1 : prose.index("]")]
    return Passage(re.sub(r"[\[\]]", "", prose), quote, *claim.split(" | "))


def from_claims(case: Case) -> list[str]:
    statements = []
    for chapter, passage in enumerate(case.passages, 1):
        span = locate(passage.quote, passage.text)
        assert span, passage
        stance = stance_at(passage.text, span, case.language)
        statements.append(case.statement(chapter, 1, passage, (1, chapter, span.start), stance))
    return [clash.explanation for clash in find_contradictions(statements, load_predicates())]


def from_prose(case: Case, model: LanguageModel, refused: list[int]) -> list[str]:
    """The model is told the name of the case's subject, as a book's cast would be known."""
    predicates, ids = load_predicates(), count(1)
    names, statements = [case.passages[0].entity], []
    for chapter, passage in enumerate(case.passages, 1):
        extracted = extract_claims(model, passage.text, case.language, names, predicates)
        refused.append(extracted.refused)
        for claim in extracted.claims:
            if claim.entity not in names:
                names.append(claim.entity)
            moment = 1, chapter, passage.text.index(claim.quote)
            entity = names.index(claim.entity)
            statements.append(case.statement(next(ids), entity, claim, moment, claim.stance))
    pairs = [(names[a.entity], a, b) for a, b in find_doubtful_pairs(statements, predicates)]
    judged = filter(None, judge_doubts(model, pairs, ""))
    return [*(clash.explanation for clash in find_contradictions(statements, predicates)), *judged]


def score(results: list[tuple[Case, list[str]]]) -> tuple[int, int, int]:
    """Return how many were planted, how many of those were caught, and the number of findings."""
    planted = [found for case, found in results if case.is_planted]
    return len(planted), sum(map(bool, planted)), sum(len(found) for _, found in results)


def configured_model() -> LanguageModel:
    from models.workspace import Workspace
    from operations.providers.language_models import model_for

    workspace = Workspace()
    setting = workspace.settings.llm_logic or workspace.settings.llm
    if setting == "none":
        raise InvalidInput("--prose needs a language model. Set INKREEL_LLM.")
    context = ProviderContext(workspace.settings, catalogue=workspace.catalogue)
    return model_for(workspace, LlmRole.LOGIC, setting, context)


def run(cases: list[Case], find: Callable[[Case], list[str]]) -> Iterator[tuple[Case, list[str]]]:
    """A case that could not be checked counts as one with no finding, and is named."""
    for case in cases:
        try:
            yield case, find(case)
        except ProviderError as error:
            print(f"could not check {case.language} {case.number}: {error}", flush=True)
            yield case, []


def time_rules(cases: list[Case], size: int = 15_000) -> float:
    passages = [(passage, case.language) for case in cases for passage in case.passages]
    statements = []
    for n in range(size):
        passage, language = passages[n % len(passages)]
        claim = passage.predicate, passage.value, f"{passage.quote} {n}"
        statements.append(Statement(n, n % 97, *claim, (1, n // 50, n), language, Stance.NARRATED))
    start = time.process_time()
    find_contradictions(statements, load_predicates())
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prose", action="store_true", help="extract the claims with a model")
    parser.add_argument("--limit", type=int, help="only the first N cases")
    parser.add_argument("--errors", action="store_true", help="list the cases got wrong")
    options = parser.parse_args()
    cases, refused = load_cases()[: options.limit], list[int]()
    if options.prose:
        model = configured_model()
        results = list(run(cases, lambda case: from_prose(case, model, refused)))
        print(f"{model.name}: {sum(refused)} claims refused for a quotation not in the text")
    else:
        results = list(run(cases, from_claims))
        print(f"15,000 statements take {time_rules(load_cases()):.2f} s of CPU")
    print(f"{'':10}{'planted':>8}{'innocent':>9}{'caught':>7}{'false':>6}  precision  recall")
    for part in ("en", "cs", "all"):
        chosen = [(c, found) for c, found in results if part in (c.language, "all")]
        planted, caught, findings = score(chosen)
        precision, recall = (f"{caught / n:.3f}" if n else "-" for n in (findings, planted))
        counts = f"{planted:8}{len(chosen) - planted:9}{caught:7}{findings - caught:6}"
        print(f"{part:10}{counts}{precision:>11}{recall:>8}")
    for case, found in results:
        if options.errors and len(found) != case.is_planted:
            print(f"{case.language} {case.number}: {case.passages[-1].text} {found or 'missed'}")


if __name__ == "__main__":
    try:
        main()
    except InkreelError as error:
        sys.exit(str(error))
