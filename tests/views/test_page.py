"""The review page in a real browser, from the first click to the saved table."""

import os
import shlex
import shutil

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import vidglean as vg
from media import SIZE, command, encode, red_box, square_box, square_truth

MARKUP = '</script><img src=x onerror="window.ran=1">$film, "é"'
OTHER = [100, 80, 30, 20]
ROWS = vg.Detections.concatenate(
    [
        square_truth(),
        vg.Detections([0, 1, 2, 3, 6, 7], [2] * 6, [OTHER] * 6, [0.9, 0.9, 0.2, 0.9, 0.9, 0.9]),
        vg.Detections([7, 8, 9], [3] * 3, [[101, 80, 30, 20]] * 3, [0.8] * 3),
    ]
)
"""The cards stand in the order 2, 3, 1."""


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium: Playwright's own build may lack H.264."""
    path = shutil.which("chromium")
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is missing")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("page") / "it's <b>a & $clip.mp4")


class Review:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder

    def open(self, video, rows, **options):
        vg.review(video, rows, self.folder / "review.html", **options)
        self.page.goto((self.folder / "review.html").as_uri())
        expect(self.page.locator("#clock")).to_contain_text("frame")
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def card(self, id):
        return self.page.locator(f"article[data-id='{id}']")

    def settle(self):
        film = "document.querySelector('video')"
        self.page.wait_for_function(f"() => {film}.readyState >= 2 && !{film}.seeking")

    def go_to(self, frame):
        self.page.get_by_label("Frame", exact=True).fill(str(frame))
        self.settle()

    def drag(self, start, end, on="video", size=SIZE):
        """In the pixels of the source's frame."""
        area = self.page.locator(on).bounding_box()
        corner, zoom = (area["x"], area["y"]), np.divide((area["width"], area["height"]), size)
        self.page.mouse.move(*(corner + zoom * start))
        self.page.mouse.down()
        self.page.mouse.move(*(corner + zoom * end), steps=2)
        self.page.mouse.up()

    def picture(self):
        self.settle()
        self.page.add_style_tag(content="#stage canvas { opacity: 0 }")
        png = np.frombuffer(self.page.locator("video").screenshot(), np.uint8)
        return cv2.resize(cv2.imdecode(png, cv2.IMREAD_COLOR), SIZE)

    def saved(self, name="boxes.csv"):
        with self.page.expect_download() as download:
            self.click(f"Save {name}")
        assert download.value.suggested_filename == name
        download.value.save_as(self.folder / name)
        return vg.read_boxes(self.folder / name, repeated_ids=False)

    def run_command(self):
        program, *arguments = shlex.split(self.page.locator("#command").inner_text())
        assert program == "vidglean"
        assert command(*arguments)[0] is None


@pytest.fixture
def review(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, faults = browser.new_page(viewport={"width": 1100, "height": 640}), []
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    local = ("file:", "blob:", "data:")
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield Review(page, tmp_path)
    page.close()
    assert not faults


def frames_of(rows):
    return {id: own.frame.tolist() for id, own in rows.by_id().items()}


def test_the_least_certain_comes_first_and_nothing_changes_by_itself(review, video):
    page = review.open(video, ROWS).page
    expect(page.locator("article .id")).to_have_text(["2", "3", "1"])
    expect(review.card(2)).to_contain_text("1 gap")
    expect(review.card(1).locator("img")).to_have_count(8)
    expect(page.locator("#clock")).to_contain_text("frame 2 ")
    review.press("g")
    expect(page.locator("#clock")).to_contain_text("frame 4 ")
    assert review.saved() == ROWS[np.lexsort((ROWS.id, ROWS.frame))]


def test_the_picture_is_of_the_frame_that_is_named(review, video):
    review.open(video, ROWS, start=3, step=2)
    for frame in (3, 19, 11):
        review.go_to(frame)
        assert red_box(review.picture()) == pytest.approx(square_box(frame), abs=2)
    review.press(" ")
    expect(review.page.locator("#clock")).to_contain_text("frame 19 ")
    assert len(review.saved()) == len(ROWS)


def test_the_keyboard_does_every_edit(review, video):
    review.open(video, ROWS)
    review.press("x", "ArrowLeft", "d", "d", "Shift+S", "n", *"cup", "Enter")
    review.press("ArrowDown", "m", "ArrowUp", "m")
    review.press("ArrowDown", "ArrowRight", "[", "Shift+ArrowRight", "]", "x", "o", "b")
    rows = review.saved()
    assert frames_of(rows) == {1: [0, *range(12, 20)], 2: [0, 1, 3, 6, 7, 8, 9], 4: [11]}
    cup = rows.by_id()[2]
    assert set(cup.label) == {"cup"}
    assert cup.xywh[[1, 4]].tolist() == [[102, 80, 30, 21], OTHER]


def test_the_mouse_does_every_edit_and_other_commands_read_the_result(review, video):
    review.open(video, ROWS)
    review.drag((110, 90), (100, 70))
    review.go_to(3)
    review.drag((130, 100), (140, 110))
    review.go_to(4)
    review.drag((20, 70), (50, 100))
    review.go_to(6)
    review.click("Reject box")
    review.card(3).get_by_role("button", name="Merge").click()
    review.card(2).locator(".id").click()
    review.card(1).get_by_label("Name").fill("square")
    review.drag((10.5, 0.5), (14.5, 0.5), "article[data-id='1'] .timeline", (20, 1))
    review.click("Reject frames 10\N{EN DASH}14")
    rows = review.saved()
    assert frames_of(rows) == {1: [*range(10), *range(15, 20)], 2: [0, 1, 2, 3, 4, 7, 8, 9]}
    edited = np.array([[90, 60, 30, 20], [100, 80, 40, 30], [20, 70, 30, 30]])
    assert rows.by_id()[2].xywh[2:5] == pytest.approx(edited, abs=0.5)
    assert frames_of(review.saved("keys.csv")) == {2: [2, 3, 4]}

    review.run_command()
    assert "square" in next(review.folder.glob("*/data.yaml")).read_text()
    assert command("track", video, "--boxes", "boxes.csv", "-o", "again.csv")[0] is None
    assert command("learn", video, "--boxes", "boxes.csv", "--id", 1, "-o", "a.vgm")[0] is None


def test_an_object_is_cut_in_two_and_one_name_goes_to_all(review, video):
    review.open(video, ROWS).go_to(6)
    review.press("c", "n", *"cup", "Enter")
    review.click("Name the 3 unnamed ones")
    rows = review.saved()
    assert (frames_of(rows)[2], frames_of(rows)[4]) == ([0, 1, 2, 3], [6, 7])
    assert set(rows.label) == {"cup"}


def test_the_page_of_a_run_leads_to_its_data_set(review, video):
    vg.run(video, review.folder, square_box(0))
    review.page.goto((review.folder / "review.html").as_uri())
    review.card(1).get_by_label("Name").fill("square")
    review.saved()
    review.run_command()
    assert "square" in next(review.folder.glob("*/data.yaml")).read_text()


def test_undo_and_redo(review, video):
    review.open(video, ROWS)
    review.card(3).get_by_role("button", name="Reject").click()
    review.press("Shift+X")
    expect(review.page.locator("article .id")).to_have_text(["1"])
    review.press("Control+z", "Control+z")
    expect(review.page.locator("article .id")).to_have_text(["2", "3", "1"])
    expect(review.page.locator("#saved")).to_be_empty()
    review.press("Control+Shift+Z")
    assert set(review.saved().id) == {1, 2}


@pytest.mark.parametrize("keys", [["x"], ["n", "a"]], ids=["an edit", "a name being typed"])
def test_leaving_with_unsaved_edits_is_questioned(review, video, keys):
    review.open(video, ROWS).press(*keys)
    with review.page.expect_event("dialog") as asked:
        review.page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    review.saved()
    with review.page.expect_event("load"):
        review.page.evaluate("setTimeout(() => location.reload())")


def test_without_boxes_a_drawn_one_gives_the_command(review, video):
    review.open(video, None).go_to(5)
    x, y, w, h = square_box(5)
    review.drag((x, y), (x + w, y + h))
    review.run_command()
    found = vg.read_boxes(next(review.folder.glob("*/boxes.csv")))
    assert found[found.frame == 5].xywh[0] == pytest.approx(square_box(5), abs=0.5)


def test_labels_and_file_names_stay_text(review, video):
    rows = vg.Detections([0, 0], [1, 2], [OTHER, square_box(0)], label=[MARKUP, "=1+1"])
    page = review.open(video, rows).page
    expect(page.locator("h1")).to_have_text(video.name)
    expect(review.card(1).get_by_label("Name")).to_have_value(MARKUP)
    assert page.evaluate("window.ran") is None
    assert review.saved() == rows
    assert ",'=1+1" in (review.folder / "boxes.csv").read_text()


def test_instances_that_share_an_id_get_a_card_each(review, video):
    twins = vg.Detections([0, 0, 1, 1], [1] * 4, [OTHER, square_box(0)] * 2)
    assert frames_of(review.open(video, twins).saved()) == {1: [0, 1], 2: [0, 1]}
