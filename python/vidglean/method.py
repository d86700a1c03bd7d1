"""The two settings that every stage has."""

from typing import Literal, get_args

from vidglean.errors import InputError

type Method = Literal["default", "paper"]


def is_paper(method: Method) -> bool:
    if method not in get_args(Method.__value__):
        raise InputError(f"method must be 'default' or 'paper', not {method!r}")
    return method == "paper"
