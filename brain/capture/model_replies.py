"""Checking the lessons that a language model proposes."""

from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints, ValidationError

from brain.capture import model_program


class Proposal(BaseModel):
    kind: Literal["decision", "gotcha", "convention", "pattern"]
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=3, max_length=200)]
    body: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)] = ""
    quote: str


def proposals(listed: list[object]) -> list[Proposal]:
    try:
        return [Proposal.model_validate(item) for item in listed]
    except ValidationError as error:
        first = error.errors()[0]
        detail = f"{first['loc'][0]}: {first['msg']}" if first["loc"] else "a lesson is not an object"
        raise model_program.Failed(f"its reply is not valid ({detail})") from None
