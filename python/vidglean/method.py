"""The two settings that every stage has."""

from typing import Literal, TypeAlias, get_args

from vidglean.errors import InputError

Method: TypeAlias = Literal["default", "paper"]


def is_paper(method: Method) -> bool:
    if method not in get_args(Method):
        raise InputError(f"method must be 'default' or 'paper', not {method!r}")
    return method == "paper"
