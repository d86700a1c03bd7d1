// Joins the parts: what is selected, what each button and key does, and what the page says.

const find = (selector) => document.querySelector(selector);

function embedded(selector) {
  const element = find(selector);
  const text = atob(element.textContent);
  element.remove();
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return bytes;
}

function unpacked(selector) {
  const packed = new Blob([embedded(selector)]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();
}

const [about, table] = await Promise.all([unpacked("#about"), unpacked("#table")]);
const edits = new Edits(objectsFrom(table, about.crops), showObjects);
const stride = strideOf(edits.objects);
const startedEmpty = edits.objects.size === 0;
const film = new Film(find("video"), embedded("#film"), about, showFrame);
const slider = find("#scrubber input");

let selected = edits.lastId + 1; // An id that no object has stands for the one about to be drawn.
let merging = null;
let range = null;
const current = () => edits.objects.get(selected);
const canSplit = () =>
  current()?.rows[0].frame < film.frame && film.frame <= current().rows.at(-1).frame;

const stage = new Stage(find("#stage"), about.size, {
  onGrab: () => film.seek(film.frame),
  onSelect: (id) => choose(id, film.frame),
  onBox: setBox,
});
const cards = new Cards(find("#cards"), film, stride, {
  onSelect: choose,
  onName: (id, label) => edits.name(id, label),
  onMerge: merge,
  onReject: rejectObject,
  onRange(from, to) {
    range = [Math.min(from, to), Math.max(from, to)];
    film.seek(to);
  },
});

function select(id, frame) {
  const changed = id !== selected;
  selected = id;
  range = null;
  cards.elementOf(id)?.scrollIntoView({ block: "nearest" });
  showSelected();
  const rows = (changed && current()?.rows.filter((row) => film.shows(row.frame))) || [];
  const worst = rows.reduce((a, b) => (b.score < a.score ? b : a), rows[0]);
  film.seek(frame ?? worst?.frame ?? film.frame);
}

/** A click on an object completes a merge that is waiting for one. */
function choose(id, frame) {
  if (merging !== null && merging !== id) merge(id);
  select(id, frame);
}

function merge(id) {
  const waiting = merging;
  merging = waiting === null && edits.objects.has(id) ? id : null;
  if (waiting !== null && waiting !== id && edits.objects.has(id)) edits.merge(waiting, id);
  select(id, film.frame);
}

function rejectObject(id) {
  if (!edits.objects.has(id)) return;
  const { order } = cards;
  const place = order.indexOf(id);
  edits.reject(id);
  if (id === selected) select(order[place + 1] ?? order[place - 1] ?? edits.lastId + 1);
}

function selectNeighbour(steps) {
  const { order } = cards;
  if (order.length) select(order[clamp(order.indexOf(selected) + steps, 0, order.length - 1)]);
}

function setBox([x, y, w, h]) {
  const tenths = (value, most) => Math.round(10 * clamp(value, 0, most));
  const [width, height] = about.size;
  const [left, top] = [tenths(x, width), tenths(y, height)];
  const inside = [left, top, tenths(x + w, width) - left, tenths(y + h, height) - top];
  const box = inside.map((value) => value / 10);
  if (Math.min(box[2], box[3]) >= 1) edits.setBox(selected, film.frame, box, film.crop(box));
}

function nudge(across, down, resizing) {
  const box = rowOn(current(), film.frame)?.box;
  const pixel = Math.max(Math.round(Math.max(...about.size) / 640), 1);
  const change = resizing ? [0, 0, across, down] : [across, down, 0, 0];
  if (box) setBox(box.map((value, place) => value + pixel * change[place]));
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

const actions = {
  undo: () => edits.step(-1),
  redo: () => edits.step(1),
  help: () => find("#help").showModal(),
  play: () => film.toggle(),
  newObject: () => select(edits.lastId + 1),
  name: () => cards.elementOf(selected)?.querySelector("input").select(),
  nameRest: () => labelOf(current()) && edits.nameUnnamed(labelOf(current())),
  split() {
    if (canSplit()) select(edits.split(selected, film.frame), film.frame);
  },
  saveKeys: () => download("keys.csv", edits.csv((row) => row.edited)),
  save() {
    download("boxes.csv", edits.csv());
    edits.markSaved();
  },
  async copy() {
    getSelection().selectAllChildren(find("#command"));
    await navigator.clipboard.writeText(find("#command").textContent);
  },
  reject() {
    const [first, last] = range ?? [film.frame, film.frame];
    range = null;
    if (current()) edits.reject(selected, first, last);
    showFrame();
  },
  markFrom() {
    range = [film.frame, range?.[1] >= film.frame ? range[1] : Infinity];
    showFrame();
  },
  markTo() {
    range = [range?.[0] <= film.frame ? range[0] : 0, film.frame];
    showFrame();
  },
  nextGap() {
    const gaps = current() ? gapsOf(current(), stride) : [];
    const gap = gaps.find(([first]) => first >= film.frame + about.step / 2) ?? gaps[0];
    if (gap) film.seek(gap[0]);
  },
  addBox() {
    const rows = current()?.rows ?? [];
    const [width, height] = about.size;
    const earlier = rows[Math.max(placeOf(rows, film.frame + 1) - 1, 0)];
    setBox(earlier?.box ?? [0.4 * width, 0.4 * height, 0.2 * width, 0.2 * height]);
  },
  cancel() {
    merging = range = null;
    showSelected();
  },
};

const KEYS = {
  arrowleft: (shift) => film.seek(film.frame - about.step * (shift ? 10 : 1)),
  arrowright: (shift) => film.seek(film.frame + about.step * (shift ? 10 : 1)),
  arrowup: () => selectNeighbour(-1),
  arrowdown: () => selectNeighbour(1),
  x: (shift) => (shift ? rejectObject(selected) : actions.reject()),
  m: () => merge(selected),
  w: (shift) => nudge(0, -1, shift),
  a: (shift) => nudge(-1, 0, shift),
  s: (shift) => nudge(0, 1, shift),
  d: (shift) => nudge(1, 0, shift),
  " ": actions.play,
  "[": actions.markFrom,
  "]": actions.markTo,
  "?": actions.help,
  b: actions.addBox,
  c: actions.split,
  g: actions.nextGap,
  n: (shift) => (shift ? actions.nameRest() : actions.name()),
  o: actions.newObject,
  delete: actions.reject,
  escape: actions.cancel,
};
const CONTROL_KEYS = {
  s: actions.save,
  y: actions.redo,
  z: (shift) => edits.step(shift ? 1 : -1),
};

function onKey(event) {
  const key = event.key?.toLowerCase();
  // Many keyboards type brackets with AltGr, which Windows reports as Ctrl and Alt.
  const control = (event.ctrlKey && !event.altKey) || event.metaKey;
  if (find("#help").open || event.isComposing) return;
  if (event.target.matches("article input")) {
    if (key === "escape") event.target.value = labelOf(current());
    else if (key !== "enter" && !(control && key === "s")) return;
    event.target.blur(); // This commits the name.
  }
  const act = (control ? CONTROL_KEYS : KEYS)[key];
  if (!act) return;
  event.preventDefault();
  act(event.shiftKey);
}

function nextCommand() {
  const objects = [...edits.objects.values()];
  const run = `vidglean run ${about.arguments}`;
  if (!startedEmpty && about.run) {
    return `vidglean export ${about.run.argument} --format yolo -o ${about.stem}-dataset`;
  }
  if (!startedEmpty) {
    return `vidglean export ${about.arguments} --boxes boxes.csv --format yolo -o ${about.stem}-dataset`;
  }
  const frames = new Set(objects.flatMap(({ rows }) => rows.map((row) => row.frame)));
  if (frames.size > 1 || objects.some(labelOf)) return `${run} --boxes boxes.csv -o ${about.stem}-run`;
  const boxes = objects.map(({ rows }) => ` --box ${rows[0].box}`).join("");
  return `${run}${boxes}${boxes && ` --at ${[...frames][0]}`} -o ${about.stem}-run`;
}

function hint() {
  if (film.video.error) return "This browser cannot play H.264, so only the crops are shown.";
  if (merging !== null) return `Click the object that ${merging} is part of, or select it and press M.`;
  if (!current()) return "Drag a box round an object, on any frame.";
  if (startedEmpty && nextCommand().includes(" --boxes ")) return "Save boxes.csv, then run:";
  if (startedEmpty) return "To follow it through the video, run:";
  if (!rowOn(current(), film.frame)) return `Object ${selected} has no box here. Drag to draw one.`;
  const place = about.run ? `over the one in ${about.run.folder}` : "to your working folder";
  return `Drag the box or its corners to correct it. Then save boxes.csv ${place}, and run:`;
}

function showObjects() {
  const objects = [...edits.objects.values()];
  const boxes = objects.reduce((sum, { rows }) => sum + rows.length, 0);
  if (!edits.objects.has(merging)) merging = null;
  cards.show(edits.objects);
  find("#summary").textContent = `${counted(objects.length, "object")} · ${counted(boxes, "box", "boxes")}`;
  find("#saved").textContent = edits.unsaved ? "Unsaved edits" : "";
  find("#command").textContent = nextCommand();
  find("#names").replaceChildren(...Array.from(new Set(objects.map(labelOf)), (name) => new Option(name)));
  find("[data-action=undo]").disabled = !edits.canStep(-1);
  find("[data-action=redo]").disabled = !edits.canStep(1);
  find("[data-action=saveKeys]").disabled = !objects.some(({ rows }) => rows.some((row) => row.edited));
  showSelected();
}

function showSelected() {
  cards.mark("selected", selected);
  cards.mark("merging", merging);
  const name = labelOf(current());
  const unnamed = [...edits.objects.values()].filter((object) => !labelOf(object)).length;
  find("#rest").hidden = !(name && unnamed);
  find("#rest span").textContent = `Name the ${counted(unnamed, "unnamed one")} “${name}”`;
  drawTimeline(find("#scrubber canvas"), current(), film, stride);
  showFrame();
}

function showFrame() {
  const { frame } = film;
  const boxes = [...edits.objects.values()].flatMap((object) => {
    const row = rowOn(object, frame);
    return row ? [{ id: object.id, ...row }] : [];
  });
  stage.show(boxes, selected);
  slider.value = frame;
  const seconds = Math.floor(frame / about.fps);
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  find("#clock").textContent = `frame ${frame} · ${time}`;
  find("#play").textContent = film.video.paused ? "Play" : "Pause";
  find("#hint").textContent = hint();
  const cursor = cards.elementOf(selected)?.querySelector(".timeline i");
  if (cursor) cursor.style.left = percent(film.shareOf(frame + about.step / 2));

  const [first, last] = range?.map((end) => clamp(end, film.first, film.last)) ?? [];
  find("#reject span").textContent = range ? `Reject frames ${first}–${last}` : "Reject box";
  find("#reject").disabled = !(range ? current() : rowOn(current(), frame));
  find("[data-action=split]").disabled = !canSplit();
  find("#range").hidden = !range;
  find("#range").style.left = percent(film.shareOf(first));
  find("#range").style.width = percent(film.shareOf(last + about.step) - film.shareOf(first));
}

Object.assign(slider, { min: film.first, max: film.last, step: about.step });
slider.oninput = () => film.seek(slider.valueAsNumber);
film.video.onerror = showFrame;
for (const button of document.querySelectorAll("[data-action]")) {
  button.onclick = () => actions[button.dataset.action]();
}
addEventListener("keydown", onKey);
addEventListener("resize", showSelected);
addEventListener("beforeunload", (event) => {
  const field = document.activeElement;
  const typing = field.matches("article input") && field.value !== labelOf(current());
  if (edits.unsaved || typing) event.preventDefault();
});
showObjects();
selectNeighbour(0);
