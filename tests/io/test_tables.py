import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vidglean as vg
from vidglean.io import csv_text, tables

HEADER = "frame,id,x,y,w,h\n"
EXPECTED = vg.Detections([0, 1200], [1, 2], [[1234.5, 60, 48, 48], [-4, 6.125, 48, 48]])


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="boxes.csv", **options):
        (tmp_path / name).write_bytes(text.encode())
        return vg.read_boxes(tmp_path / name, **options)

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "1200,2,-4,6.125,48,48\n0,1,1234.5,60,48,48",
        "\ufeffframe;id;x;y;w;h\r\n0;1;1234,5;60;48;48\r\n1200;2;-4;6,125;48;48\r\n;;;;;\r\n",
        "sep=;\nframe;id;x;y;w;h\n0;1;1.234,5;60;48;48\n1.200;2;\u22124;6,125;48;48\n",
        "frame\tid\tx\ty\tw\th\r0\t1\t1,234.5\t60\t48\t48\r1,200\t2\t-4\t6.125\t48\t48\r",
        "frame;id;x;y;w;h\n0;1;1\xa0234,5;60;48;48\n1 200;2;-4;6,125;48;48\n",
        "Cups\n\nFrame, ID, X (px), Y, Width, Height\n0, 1, 1234.5, 60, 48, 48\n\n# later\n"
        "1200, 2, -4, 6.125, 48, 48 \n",
        "frame id  x y w h\n0  1 1234.5 60 48 48\n1200 2 -4 6.125 48 48\n",
        'h,w,note,y,x,id,frame,score\n48,48,"a,\nb",60,1234.5,1,0,100%\n48,48,,6.125,-4,2,1.2e3,\n',
        HEADER + "0,1,1234.5,60,48,48\n" + HEADER + "1200,2,-4,6.125,48,48\n",
    ],
)
def test_tables_as_people_save_them(read, text):
    assert read(text) == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + '0,1,"1,234",2.5,3,4', "line 2: x is 1,234, which may be 1234 or about 1"),
        ("frame;id;x;y;w;h\n0;1;1.234;2;3;4", "line 2: x is 1.234, which may"),
        ("frame;id;x;y;w;h\n0;1;1,234;2;3;4", "line 2: x is 1,234, which may"),
        (HEADER + "0,1,1,234,2,3,4", "line 2: there are 7 values for 6"),
        ("title\n" + HEADER + "\n0,1,1_0,2,3,4", "line 4: x must be a number"),
        (HEADER + "0,1,nan,2,3,4", "line 2: x must be a number"),
        (HEADER + "0,1,1,2,3", "line 2: h must be a number"),
        (HEADER + "0.5,1,1,2,3,4", "line 2: frame must be a whole number"),
        (HEADER + "0,0,1,2,3,4", "line 2: id must be a whole number from 1"),
        (HEADER + "0,1,1,2,0,4", "line 2: w and h"),
        (HEADER + "0,1,1,2,3,4\n" * 2, "line 3: object 1 already has this box on frame 0"),
        ('frame,id,x,y,w,h,label\n0,1,1,2,3,4,"cup\n1,1,1,2,3,4,cup\n', "line 2: unexpected end"),
        ("frame,id,x,y,w,h,score\n0,1,1,2,3,4,87", "line 2: score must be from 0 to 1"),
        ("frame,id,x,x,y,w,h\n", "'x' stands twice"),
        ("frame,x,y,w,h\n", "the header lacks id"),
        ("1,1,1,2,3,4\n", "no line names the columns"),
        ("", "no line names the columns"),
    ],
)
def test_a_bad_row_is_named_by_its_line(read, text, cause):
    with pytest.raises(vg.InputError, match=f"boxes.csv: .*{cause}"):
        read(text)


def test_instances_may_share_an_id_unless_they_are_key_frames(read):
    text = HEADER + "0,1,1,2,3,4\n0,1,9,2,3,4\n"
    assert read(text).id.tolist() == [1, 1]
    with pytest.raises(vg.InputError, match=r"line 3: .* in line 2"):
        read(text, repeated_ids=False)


def test_mot_truth_counts_from_one_and_skips_ignored_boxes(read, tmp_path):
    (tmp_path / "labels.txt").write_text("person\ncar\n")
    found = read("1,3,11,21,5,6,1,2,1.0\n2,3,11,21,5,6,0,2,1.0\n", "gt.txt")
    assert found == vg.Detections([0], [3], [[10, 20, 5, 6]], label=["car"])


@pytest.mark.parametrize(
    "text",
    [
        "1 3 11.5 21 5 6\n",
        "1;3;11,5;21;5;6;;\r\n\r\n",
        "1\t3\t11,5\t21\t5\t6",
        'My tracks\n\n"1","3","11.5","21","5","6"\n',
    ],
)
def test_mot_text_as_a_spreadsheet_saves_it(read, text):
    assert read(text, "gt.txt") == vg.Detections([0], [3], [[10.5, 20, 5, 6]])


def test_mot_text_is_not_guessed_below_a_header_and_names_a_bad_first_row(read):
    with pytest.raises(vg.InputError, match="the header lacks"):
        read("frame,track,left,top,w,h\n1,3,11,21,5,6\n", "boxes.txt")
    with pytest.raises(vg.InputError, match="line 1: x must be a number"):
        read("1,3,NaN,21,5,6\n", "gt.txt")


def test_mot_detections_keep_the_order_of_their_raw_scores(read):
    found = read("1,-1,1,1,5,6,-0.4,-1,-1,-1\n1,-1,9,1,5,6,2.5,-1,-1,-1\n", "det.txt")
    assert found.id.tolist() == [1, 1]
    assert 0 < found.score[0] < found.score[1] < 1
    with pytest.raises(vg.InputError, match=r"line 1: .* start at 1"):
        read("0,1,1,1,5,6\n", "boxes.txt")


@pytest.mark.parametrize(("limit", "value"), [("MOST_BYTES", 40), ("MOST_LINES", 2)])
def test_a_table_past_a_limit_is_refused_unread(read, monkeypatch, limit, value):
    monkeypatch.setattr(tables, limit, value)
    assert len(read(HEADER + "0,1,1,2,3,4\n")) == 1
    with pytest.raises(vg.InputError, match="split it by frames"):
        read(HEADER + "not even numbers\n" * 2)


CELLS = [
    "1",
    " 2",
    "1.234",
    "1e2",
    "+.5",
    "5.",
    "",
    "nan",
    "1_0",
    "0x1",
    "'=a",
    "# b",
    '"1"',
    "\t3",
]


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(CELLS[:4] * 12 + CELLS), min_size=8, max_size=8), max_size=3)
)
def test_the_fast_reader_agrees_with_the_careful_one(cells):
    lines = ["label,frame,id,x,y,w,h,score\n", *(",".join(row) + "\n" for row in cells)]
    header = csv_text.find_header(lines)
    if plain := csv_text.read_plain(lines, header):
        np.testing.assert_equal(plain, csv_text.read_any(lines, header))


@given(
    st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=8).map(str.strip),
    st.lists(st.integers(1, 10**7), min_size=4, max_size=4),
)
def test_what_is_written_reads_back(tmp_path_factory, label, box):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    rows = vg.Detections([3], [2], [np.divide(box, 1000)], [0.5], [label])
    vg.write_boxes(path, rows)
    assert vg.read_boxes(path) == rows


def test_a_label_is_no_formula(tmp_path):
    rows = vg.Detections([0], [1], [[1, 2, 3, 4]], label=["=1+1"])
    vg.write_boxes(tmp_path / "a.csv", rows)
    assert (tmp_path / "a.csv").read_text().endswith(",'=1+1\n")
    assert vg.read_boxes(tmp_path / "a.csv") == rows
