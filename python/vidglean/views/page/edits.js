// The objects, their history, and the table that is saved.
//
// An object is {id, rows}, and a row {frame, box, score, label, crop?, edited?}, in the order of
// the frames. Neither ever changes, so a step of history is one Map that shares most of them.

function objectsFrom(table, crops) {
  const rows = table.frame.map((frame, row) => ({
    frame,
    box: table.box[row],
    score: table.score[row],
    label: table.label[row],
  }));
  for (const { row, region, jpeg } of crops) {
    rows[row].crop = { region, url: `data:image/jpeg;base64,${jpeg}` };
  }
  const objects = new Map();
  table.id.forEach((id, row) => {
    if (!objects.has(id)) objects.set(id, { id, rows: [] });
    objects.get(id).rows.push(rows[row]);
  });
  return objects;
}

/** The place of the first row on or after this frame. */
function placeOf(rows, frame) {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle].frame < frame) low = middle + 1;
    else high = middle;
  }
  return low;
}

function rowOn(object, frame) {
  const row = object?.rows[placeOf(object.rows, frame)];
  return row?.frame === frame ? row : undefined;
}

const labelOf = (object) => object?.rows[0].label ?? "";
const named = (rows, label) => rows.map((row) => ({ ...row, label }));

class Edits {
  #history;
  #now = 0;
  #saved;

  constructor(objects, onChange) {
    this.#history = [objects];
    this.#saved = objects;
    this.lastId = [...objects.keys()].reduce((a, b) => Math.max(a, b), 0);
    this.onChange = onChange;
  }

  get objects() {
    return this.#history[this.#now];
  }

  get unsaved() {
    return this.objects !== this.#saved;
  }

  canStep(steps) {
    return this.#now + steps in this.#history;
  }

  /** Back or forth in the history. */
  step(steps) {
    if (!this.canStep(steps)) return;
    this.#now += steps;
    this.onChange();
  }

  reject(id, first = 0, last = Infinity) {
    const { rows } = this.objects.get(id);
    const kept = rows.filter(({ frame }) => frame < first || frame > last);
    if (kept.length < rows.length) this.#replace([[id, kept]]);
  }

  name(id, label) {
    this.#replace([[id, named(this.objects.get(id).rows, label)]]);
  }

  nameUnnamed(label) {
    const unnamed = [...this.objects.values()].filter((object) => !labelOf(object));
    if (unnamed.length) this.#replace(unnamed.map(({ id, rows }) => [id, named(rows, label)]));
  }

  /** The boxes from `frame` on become a new object, whose id is returned. */
  split(id, frame) {
    const { rows } = this.objects.get(id);
    const place = placeOf(rows, frame);
    this.#replace([[id, rows.slice(0, place)], [++this.lastId, rows.slice(place)]]);
    return this.lastId;
  }

  /** Where both have a box, the higher score stays. */
  merge(id, into) {
    const [kept, merged] = [this.objects.get(into), this.objects.get(id)];
    const label = labelOf(kept) || labelOf(merged);
    const rows = [...kept.rows, ...merged.rows]
      .sort((a, b) => a.frame - b.frame || b.score - a.score)
      .filter((row, place, all) => row.frame !== all[place - 1]?.frame);
    this.#replace([[into, named(rows, label)], [id, []]]);
  }

  setBox(id, frame, box, crop) {
    const object = this.objects.get(id);
    const rows = object?.rows.filter((row) => row.frame !== frame) ?? [];
    const label = rowOn(object, frame)?.label ?? labelOf(object);
    rows.splice(placeOf(rows, frame), 0, { frame, box, score: 1, label, crop, edited: true });
    this.lastId = Math.max(this.lastId, id);
    this.#replace([[id, rows]]);
  }

  csv(wanted = () => true) {
    const lines = [...this.objects.values()]
      .flatMap(({ id, rows }) => rows.filter(wanted).map((row) => ({ id, ...row })))
      .sort((a, b) => a.frame - b.frame || a.id - b.id)
      .map(({ frame, id, box, score, label }) => [frame, id, ...box, score, textCell(label)]);
    return ["frame,id,x,y,w,h,score,label", ...lines, ""].join("\n");
  }

  markSaved() {
    this.#saved = this.objects;
    this.onChange();
  }

  #replace(changes) {
    const objects = new Map(this.objects);
    for (const [id, rows] of changes) {
      if (rows.length) objects.set(id, { id, rows });
      else objects.delete(id);
    }
    this.#history.splice(++this.#now, Infinity, objects);
    this.onChange();
  }
}

/** As write_boxes has it: an apostrophe keeps a spreadsheet from running a label. */
function textCell(label) {
  const text = /^[=+\-@\t\r']/.test(label) ? `'${label}` : label;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
