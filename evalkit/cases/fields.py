"""The types of a dataset's fields, each with its check."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from evalkit.cases.typed import TypedNumber
from evalkit.json_values import listed
from evalkit.matching.matchers import check_form, iso_moment

DEFAULT_NOW = "2025-03-12T09:00:00"


def _one_or_many(value: Any) -> Any:
    return [] if value is None else listed(value)


def _checked(value: Any) -> Any:
    check_form(value)
    return value


def _checked_fact(value: Any) -> Any:
    check_form(value, in_answer=True)
    return value


def _checked_moment(text: str) -> str:
    if iso_moment(text) is None:
        raise ValueError(f"'{text}' is not a date and time. Write it as {DEFAULT_NOW}.")
    return text.strip()


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty. Give it a value.")
    return text.strip()


def _as_typed(value: Any) -> Any:
    return value.text if isinstance(value, TypedNumber) else value


Text = Annotated[str, BeforeValidator(_as_typed), AfterValidator(_not_blank)]
Names = Annotated[list[Text], BeforeValidator(_one_or_many, json_schema_input_type=list[str] | str)]
Expected = Annotated[Any, AfterValidator(_checked)]
ExpectedState = Annotated[dict[str, Any], AfterValidator(_checked)]
Facts = Annotated[
    list[Annotated[Any, AfterValidator(_checked_fact)]], BeforeValidator(_one_or_many, json_schema_input_type=Any)
]
Moment = Annotated[str, AfterValidator(_checked_moment)]


class Record(BaseModel):
    """A part of a dataset file. It refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
