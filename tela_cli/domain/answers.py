"""Expected and wrong answers: matching a value against them, and filing ratings among them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from tela_cli.domain.attributes import Attribute, is_inside, nest, value_at
from tela_cli.domain.cells import AmbiguousNumber, read_cell
from tela_cli.domain.errors import BadInput
from tela_cli.domain.model import Answers, Case, Decision, Json, Rating
from tela_cli.domain.values import contains, fold, same

Match = Literal["good", "bad", "both"]
DECISIONS: tuple[Decision, Decision] = ("good", "bad")


def match(value: Json, answers: Answers, json_type: str | None) -> Match | BadInput | None:
    """The list that holds the value, or why we cannot tell. An answer as it stands wins over one read from text."""
    good, bad = answers["good"], answers["bad"]
    if bad and contains(bad, value):
        return "both" if contains(good, value) else "bad"
    if contains(good, value):
        return "good"
    if json_type is None or json_type == "string":
        return None
    found: Match | None = None
    doubt: BadInput | None = None
    unreadable = []
    for decision in DECISIONS:
        for answer in answers[decision]:
            try:
                if type(answer) is str and same(read_cell(answer, json_type), value):
                    found = decision if found in (None, decision) else "both"
            except AmbiguousNumber as error:
                doubt = error
            except BadInput as error:
                unreadable += [error] * (decision == "good")
    # With no expected answer that a right value could equal, a mismatch says nothing about the value.
    return found or doubt or (unreadable[0] if good and len(unreadable) == len(good) else None)


def align(answers: Mapping[str, Answers], attributes: Sequence[Attribute]) -> dict[str, Answers]:
    """Answers by attribute. They can predate the schema, and so sit above or below an attribute."""
    own_keys = {attribute.key for attribute in attributes}
    strays = {key: lists for key, lists in answers.items() if key not in own_keys and lists["good"]}
    aligned = dict(answers)
    for key, path, _, collapsed in attributes if strays else ():
        implied: list[Json] = []
        parts = []
        for stray, lists in strays.items():
            if fold(stray) == fold(key):
                implied += lists["good"]
            elif is_inside(key, stray):
                implied += [value_at(whole, path[stray.count(".") + 1 :], collapsed) for whole in lists["good"]]
            elif stray.startswith(f"{key}."):
                parts.append((stray[len(key) + 1 :].split("."), lists["good"][0]))
        if parts:
            implied.append(nest(parts))
        if implied:
            own = answers.get(key) or no_answers()
            unrated = [value for value in implied if not contains(own["good"] + own["bad"], value)]
            aligned[key] = {"good": own["good"] + unrated, "bad": own["bad"]}
    return aligned


def unused(keys: Iterable[str], attributes: Sequence[Attribute]) -> list[str]:
    """Keys of answers that no attribute will ever be compared with."""
    own = [fold(attribute.key) for attribute in attributes]
    return [
        key
        for key in dict.fromkeys(keys)
        if not any(fold(key) == name or is_inside(fold(key), name) or is_inside(name, fold(key)) for name in own)
    ]


def no_answers() -> Answers:
    return {"good": [], "bad": []}


def without(answers: Answers, value: Json) -> Answers:
    return {
        "good": [answer for answer in answers["good"] if not same(answer, value)],
        "bad": [answer for answer in answers["bad"] if not same(answer, value)],
    }


def filed(answers: Answers, value: Json, decision: Decision) -> Answers:
    """The answers with the value on one list, and off the other."""
    result = without(answers, value)
    result[decision] = answers[decision] if contains(answers[decision], value) else [*answers[decision], value]
    return result


def with_answers(case: Case, key: str, answers: Answers, ratings: Sequence[Rating] = ()) -> Case:
    all_answers = {name: lists for name, lists in {**case.answers, key: answers}.items() if any(lists.values())}
    all_ratings = {name: notes for name, notes in {**case.ratings, key: ratings}.items() if notes}
    return case._replace(answers=all_answers, ratings=all_ratings)


def set_answer(case: Case, key: str, value: Json, decision: Decision | None) -> Case:
    """File a value as an answer, or take it off both lists. Either replaces a rating of it."""
    answers = case.answers.get(key) or no_answers()
    others = [rating for rating in case.ratings.get(key, ()) if not same(rating["value"], value)]
    return with_answers(case, key, filed(answers, value, decision) if decision else without(answers, value), others)


def ratings_in_force(case: Case, key: str) -> list[Rating]:
    """People edit case files, and the answers are the truth: a rating that they no longer bear out is void."""
    answers = case.answers.get(key) or no_answers()
    return [rating for rating in case.ratings.get(key, ()) if contains(answers[rating["verdict"]], rating["value"])]


def rate(case: Case, key: str, value: Json, decision: Decision | None) -> Case:
    """File a rating. None clears it, which puts the answers back as they were before it."""
    answers = case.answers.get(key) or no_answers()
    ratings = []
    for earlier in ratings_in_force(case, key):
        if same(earlier["value"], value):
            answers = without(answers, value)
            for side in DECISIONS:
                answers[side] += earlier["was"][side] if "was" in earlier else []
        else:
            ratings.append(earlier)
    if decision:
        rating: Rating = {"value": value, "verdict": decision}
        was: Answers = {
            "good": [answer for answer in answers["good"] if same(answer, value)],
            "bad": [answer for answer in answers["bad"] if same(answer, value)],
        }
        if any(was.values()):
            rating["was"] = was
        ratings.append(rating)
        answers = filed(answers, value, decision)
    return with_answers(case, key, answers, ratings)
