import inspect

import vidglean as vg


def test_public_annotations_can_be_read():
    """`inspect.signature` evaluates them, so names that only mypy knows must be in quotes."""
    public = [getattr(vg, name) for name in vg.__all__]
    classes = filter(inspect.isclass, public)
    methods = [
        each for owner in classes for _, each in inspect.getmembers(owner, inspect.isfunction)
    ]
    annotations = {each: inspect.get_annotations(each) for each in public + methods}
    assert annotations[vg.ComponentTree.__init__].keys() == {"tree", "shape", "return"}
