"""Turn unlabelled video into labelled objects and a working detector, on a CPU.

Names load on first use, so the primitives need neither OpenCV nor PyAV, and `--help` is quick.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vidglean._core import instruction_set as instruction_set
    from vidglean.batch import Outcome as Outcome
    from vidglean.batch import detect_batch as detect_batch
    from vidglean.batch import run_batch as run_batch
    from vidglean.data.detections import Detections as Detections
    from vidglean.data.detections import Sighting as Sighting
    from vidglean.data.evaluation import Evaluation as Evaluation
    from vidglean.data.evaluation import evaluate as evaluate
    from vidglean.dataset import Exported as Exported
    from vidglean.dataset import export as export
    from vidglean.dataset import review as review
    from vidglean.errors import DamagedVideoError as DamagedVideoError
    from vidglean.errors import InputError as InputError
    from vidglean.io.result_folder import read_runs as read_runs
    from vidglean.io.tables import read_boxes as read_boxes
    from vidglean.io.tables import write_boxes as write_boxes
    from vidglean.io.video import Video as Video
    from vidglean.job import Report as Report
    from vidglean.job import run as run
    from vidglean.learning.detector import Detector as Detector
    from vidglean.learning.features import Pyramid as Pyramid
    from vidglean.learning.model import Model as Model
    from vidglean.learning.protocols import Finder as Finder
    from vidglean.learning.protocols import Learner as Learner
    from vidglean.pipeline.detection import detect as detect
    from vidglean.pipeline.discovery import discover as discover
    from vidglean.pipeline.learning import learn as learn
    from vidglean.pipeline.tracking import track as track
    from vidglean.primitives.batches import component_trees as component_trees
    from vidglean.primitives.batches import mser_batch as mser_batch
    from vidglean.primitives.component_tree import ComponentTree as ComponentTree
    from vidglean.primitives.component_tree import component_tree as component_tree
    from vidglean.primitives.connectivity import connection_probability as connection_probability
    from vidglean.primitives.cooccurrence import CooccurrenceCounter as CooccurrenceCounter
    from vidglean.primitives.mser import Regions as Regions
    from vidglean.primitives.mser import mser as mser
    from vidglean.primitives.part_index import PartIndex as PartIndex
    from vidglean.scene import Scene as Scene
    from vidglean.tracking.tracker import Follower as Follower
    from vidglean.tracking.tracker import Tracker as Tracker

    __version__: str
else:
    _NAMES_IN = {
        "_core": ["instruction_set"],
        "batch": ["Outcome", "detect_batch", "run_batch"],
        "data.detections": ["Detections", "Sighting"],
        "data.evaluation": ["Evaluation", "evaluate"],
        "dataset": ["Exported", "export", "review"],
        "errors": ["DamagedVideoError", "InputError"],
        "io.result_folder": ["read_runs"],
        "io.tables": ["read_boxes", "write_boxes"],
        "io.video": ["Video"],
        "job": ["Report", "run"],
        "learning.detector": ["Detector"],
        "learning.features": ["Pyramid"],
        "learning.model": ["Model"],
        "learning.protocols": ["Finder", "Learner"],
        "pipeline.detection": ["detect"],
        "pipeline.discovery": ["discover"],
        "pipeline.learning": ["learn"],
        "pipeline.tracking": ["track"],
        "primitives.batches": ["component_trees", "mser_batch"],
        "primitives.component_tree": ["ComponentTree", "component_tree"],
        "primitives.connectivity": ["connection_probability"],
        "primitives.cooccurrence": ["CooccurrenceCounter"],
        "primitives.mser": ["Regions", "mser"],
        "primitives.part_index": ["PartIndex"],
        "scene": ["Scene"],
        "tracking.tracker": ["Follower", "Tracker"],
    }
    _MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names}
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return importlib.import_module("importlib.metadata").version(__name__)
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
