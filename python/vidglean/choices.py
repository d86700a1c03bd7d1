"""Options that take one of a few words. The command line reads them without loading numpy."""

from typing import Literal, TypeAliasType, get_args

from vidglean.errors import InputError

type Method = Literal["default", "paper"]
type FormatName = Literal["coco", "yolo", "voc", "mot", "cvat"]
type Split = Literal["auto", "video", "time"]


def words(choice: TypeAliasType) -> tuple[str, ...]:
    return get_args(choice.__value__)


def is_paper(method: Method) -> bool:
    if method not in words(Method):
        raise InputError(f"method must be 'default' or 'paper', not {method!r}")
    return method == "paper"
