"""From the kept pictures of a track to an appearance and its thresholds."""

import numpy as np

from vidglean.arrays import Bools, Floats
from vidglean.data import boxes
from vidglean.errors import InputError
from vidglean.learning.appearance import MOST_SHARED, Appearance, Criterion, separate
from vidglean.learning.calibration import Calibration, Trial, calibrate
from vidglean.learning.clusters import cluster
from vidglean.learning.clutter import clutter
from vidglean.learning.examples import DETAIL, Example
from vidglean.learning.features import Pyramid
from vidglean.learning.grey_appearance import GreyAppearance
from vidglean.learning.negatives import WideView, mistakes, random_windows
from vidglean.learning.palette import resemblance, unit
from vidglean.learning.recipes import PAPER, Recipe
from vidglean.learning.samples import Samples, cut_samples
from vidglean.learning.white_appearance import WhiteAppearance, palettes_of
from vidglean.learning.whitening import Whitening
from vidglean.learning.window import Window, Windows

STRAY_LIKENESS = 0.3
"""A patch with under this share of the median likeness to the others is of something else, ..."""
SAME_SHAPE, SAME_COLOURS = 0.45, 0.9
"""... unless a chain of patches, each this like the one before, leads to it: the object turned."""
ODD_LIKENESS = 0.7
ODD_CLUSTERS = 2
SEEN_ELSEWHERE = 0.5
"""An odd patch with this cosine to a window of scenery shows that scenery, not the object."""
RIVALS = 20
"""The best windows away from the object, in each scene, that are sorted into things."""
CHANCE_THINGS = 5
"""The fit of clutter is the mean over this many of its best things."""


class Training:
    """The samples of an object, and the scenes around it, in one window.

    With `earlier`, the samples are added to that appearance.
    """

    def __init__(
        self,
        recipe: Recipe,
        window: Window,
        patches: list[Example],
        scenes: list[Example],
        earlier: Appearance | None = None,
    ) -> None:
        self._recipe, self._window, self._earlier = recipe, window, earlier
        if recipe.stretched:
            cells = np.array([patch.box[2:] for patch in patches]) / (window.width, window.height)
        else:
            cells = np.array([[patch.side] * 2 for patch in patches]) / window.object_cells
        self._samples = cut_samples(window, patches, cells, recipe.poses)
        pyramids = [Pyramid(scene.image) for scene in scenes]
        self._grey = all(pyramid.grey for pyramid in pyramids)
        self._scenes = []
        for scene, pyramid in zip(scenes, pyramids, strict=True):
            cell = scene.side / window.object_cells
            least = cell / min(recipe.smaller, DETAIL)
            if levels := window.levels(pyramid, least, cell * recipe.larger):
                self._scenes.append(WideView(scene, levels))
        if not self._scenes:
            raise InputError("the frames are too small to learn from")
        self.appearance = self._fit()

    @property
    def places(self) -> set[int]:
        """Of the patches that show the object."""
        return set(self._samples.places.tolist())

    def calibrations(self, earlier: dict[Criterion, Calibration]) -> dict[Criterion, Calibration]:
        """Each half of the track, in time, is tested on a model of the other."""
        whole = self.appearance
        fit = whole.refitted if self._earlier is None else self._earlier.updated
        middle = np.median(self._samples.places)
        late = self._samples.places > middle
        other = [fit(self._samples.rows(half)) if half.any() else whole for half in (late, ~late)]
        criteria = [c for c in whole.CRITERIA if c.grey or not self._grey or c in earlier]
        trials: dict[Criterion, list[Trial]] = {criterion: [] for criterion in criteria}
        # Criteria that project alike share a shortlist.
        leading = {criterion.robust: criterion for criterion in reversed(criteria)}
        for example, levels in self._scenes:
            shortlists = {robust: whole.shortlist(levels, each) for robust, each in leading.items()}
            half = other[bool(example.place > middle)]
            for each in criteria:
                trials[each].append(_trial(whole, half, shortlists[each.robust], example.box, each))

        in_grey = {criterion._replace(grey=True) for criterion in criteria}
        chances = {criterion: _chance(whole, criterion) for criterion in in_grey}
        calibrations = {}
        for each in criteria:
            before = earlier[each].threshold if each in earlier else 0
            chance = chances[each._replace(grey=True)]
            check = calibrate(trials[each], chance, self._recipe.margins, before)
            calibrations[each] = check if late.any() else check._replace(recall=0, frames=0)
        return calibrations

    def _fit(self) -> Appearance:
        if isinstance(self._earlier, WhiteAppearance):
            self._clean(self._earlier.whitening)
        if self._earlier is not None:
            return self._earlier.updated(self._samples)
        if self._recipe is PAPER:
            return GreyAppearance.fit(self._window, self._samples)
        background = random_windows(self._window, self._scenes)
        wrong = self._clean(Whitening.fit(background, self._samples.windows.values))
        # Bootstrapping: what first filters mistake for the object joins the background.
        whitening = Whitening.fit(np.vstack([background, wrong]), self._samples.windows.values)
        return WhiteAppearance.fit(self._window, whitening, self._samples)

    def _clean(self, whitening: Whitening) -> Floats:
        """Forget the boxes that are not on the object. Returns the scenery that is most like it."""
        self._keep(_on_object(self._window, whitening, self._upright.windows))
        vectors = unit(whitening(self._upright.windows))
        templates = vectors.mean(0, keepdims=True)
        likeness = vectors @ templates[0]
        odd = likeness < _share_of_median(likeness, ODD_LIKENESS)
        if odd.any():
            templates = np.vstack([templates, cluster(vectors[odd], ODD_CLUSTERS) @ vectors[odd]])
        extent = self._samples.extents.mean(0)
        wrong = mistakes(self._window, whitening, templates, extent, self._scenes[::2])
        if odd.any() and len(wrong.values):
            self._keep(~odd | ((vectors @ unit(whitening(wrong)).T).max(1) < SEEN_ELSEWHERE))
        return wrong.values

    @property
    def _upright(self) -> Samples:
        return self._samples.rows(np.s_[:: len(self._recipe.poses)])

    def _keep(self, patches: Bools) -> None:
        self._samples = self._samples.rows(patches.repeat(len(self._recipe.poses)))
        places = self.places
        self._scenes = [
            each for each in self._scenes if each.example.place in places
        ] or self._scenes


def _share_of_median(likeness: Floats, share: float) -> float:
    """Never above the median, even where that is negative, so that half always pass."""
    median = float(np.median(likeness))
    return min(share * median, median)


def _on_object(window: Window, whitening: Whitening, patches: Windows) -> Bools:
    vectors = unit(whitening(patches))
    likeness = vectors @ vectors.sum(0) - 1
    usual = likeness >= _share_of_median(likeness, STRAY_LIKENESS)
    colours = palettes_of(window, patches)
    familiar = resemblance(colours, colours[usual]).max(1) > SAME_COLOURS
    linked = (np.vecdot(vectors[1:], vectors[:-1]) > SAME_SHAPE) & familiar[1:] & familiar[:-1]
    chain = np.concatenate([[0], np.cumsum(~linked)])
    return np.isin(chain, chain[usual])


def _trial(
    whole: Appearance, half: Appearance, windows: Windows, box: Floats, criterion: Criterion
) -> Trial:
    found, fits = whole.judge(windows, criterion)
    on = boxes.overlaps(box, found)[0] >= boxes.SAME_OBJECT
    held_out = float(half.compare(windows.rows(on), criterion)[0].max() if on.any() else 0)
    smaller = np.minimum(boxes.areas(box), boxes.areas(found))
    away = boxes.shared_areas(box, found)[0] <= MOST_SHARED * smaller
    return Trial(float(fits[on].max(initial=0)), held_out, _best_things(found[away], fits[away]))


def _chance(appearance: Appearance, criterion: Criterion) -> float:
    """How well made-up clutter fits. A plain shape is easier to mimic than an intricate one."""
    levels = appearance.window.levels(clutter(), appearance.window.features.cell_size, np.inf)
    things = _best_things(*appearance.judge(appearance.shortlist(levels, criterion), criterion))
    return float(things[:CHANCE_THINGS].mean()) if len(things) else 0


def _best_things(found: Floats, fits: Floats) -> Floats:
    best = np.argsort(fits)[-RIVALS:]
    return separate(found[best], fits[best], 0)[1]
