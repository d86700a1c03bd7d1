// The frame with its boxes, which the pointer selects, moves, resizes and draws.

const GRIP = 8; // Screen pixels round a corner that take hold of it.
const LEAST_DRAG = 4;

/** The hues of the preview video. */
const colourOf = (id) => `hsl(${360 * ((0.1 + id * 0.381966) % 1)} 100% 60%)`;
const cornersOf = ([x, y, w, h]) => [[x, y], [x + w, y], [x + w, y + h], [x, y + h]];
const holds = ([x, y, w, h], [px, py]) => px >= x && px <= x + w && py >= y && py <= y + h;

/** A canvas's context, blank, in CSS pixels at the screen's sharpness. */
function freshContext(canvas) {
  const { clientWidth, clientHeight } = canvas;
  canvas.width = clientWidth * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

class Stage {
  #boxes = [];
  #selected;
  #drag = null;

  constructor(element, size, { onGrab, onSelect, onBox }) {
    this.size = size;
    this.canvas = element.querySelector("canvas");
    this.video = element.querySelector("video");
    new ResizeObserver(() => this.#fit()).observe(element);
    this.canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      onGrab();
      this.canvas.setPointerCapture(event.pointerId);
      const from = this.#point(event);
      this.#drag = { from, ...this.#holdAt(from) };
    };
    this.canvas.onpointermove = (event) => {
      if (this.#drag) this.#dragTo(this.#point(event));
      else this.canvas.style.cursor = this.#holdAt(this.#point(event)).cursor;
    };
    this.canvas.onpointerup = () => {
      if (!this.#drag) return;
      const { from, box } = this.#drag;
      this.#drag = null;
      const under = this.#boxes.filter((each) => holds(each.box, from));
      under.sort((a, b) => a.box[2] * a.box[3] - b.box[2] * b.box[3]);
      if (box) onBox(box);
      else if (under.length) onSelect(under[0].id);
      this.#draw();
    };
    this.canvas.onpointercancel = () => {
      this.#drag = null;
      this.#draw();
    };
  }

  /** `boxes` are {id, box, label}. */
  show(boxes, selected) {
    [this.#boxes, this.#selected] = [boxes, selected];
    this.#draw();
  }

  #fit() {
    const room = [this.canvas.clientWidth, this.canvas.clientHeight];
    this.zoom = Math.min(room[0] / this.size[0], room[1] / this.size[1]);
    const [width, height] = this.size.map((side) => side * this.zoom);
    this.origin = [(room[0] - width) / 2, (room[1] - height) / 2];
    for (const [name, value] of Object.entries({ left: this.origin[0], top: this.origin[1], width, height })) {
      this.video.style[name] = `${value}px`;
    }
    this.#draw();
  }

  #point({ offsetX, offsetY }) {
    return [offsetX, offsetY].map((value, axis) => (value - this.origin[axis]) / this.zoom);
  }

  #apart(a, b) {
    return Math.hypot(a[0] - b[0], a[1] - b[1]) * this.zoom;
  }

  /** What a drag from this point does: move a `carried` box, or span one from an `anchor`. */
  #holdAt(point) {
    const box = this.#boxes.find(({ id }) => id === this.#selected)?.box;
    const corners = box ? cornersOf(box) : [];
    const held = corners.findIndex((corner) => this.#apart(corner, point) <= GRIP);
    if (held >= 0) {
      return { anchor: corners[(held + 2) % 4], cursor: held % 2 ? "nesw-resize" : "nwse-resize" };
    }
    if (box && holds(box, point)) return { carried: box, cursor: "move" };
    return { anchor: point, cursor: "crosshair" };
  }

  #dragTo(point) {
    const { from, anchor, carried, box } = this.#drag;
    if (!box && this.#apart(from, point) < LEAST_DRAG) return;
    if (carried) {
      const [x, y, w, h] = carried;
      this.#drag.box = [x + point[0] - from[0], y + point[1] - from[1], w, h];
    } else {
      const [x, y] = [0, 1].map((axis) => Math.min(anchor[axis], point[axis]));
      this.#drag.box = [x, y, Math.abs(point[0] - anchor[0]), Math.abs(point[1] - anchor[1])];
    }
    this.#draw();
  }

  #draw() {
    if (!this.zoom) return;
    const context = freshContext(this.canvas);
    context.translate(...this.origin);
    context.font = "600 12px system-ui, sans-serif";
    const dragged = this.#drag?.box;
    const boxes = this.#boxes.filter(({ id }) => !dragged || id !== this.#selected);
    if (dragged) boxes.push({ id: this.#selected, box: dragged, label: "" });
    for (const { id, box, label } of boxes) {
      const [x, y, w, h] = box.map((value) => value * this.zoom);
      const selected = id === this.#selected;
      context.strokeStyle = context.fillStyle = colourOf(id);
      context.lineWidth = selected ? 2.5 : 1;
      context.strokeRect(x, y, w, h);
      for (const [left, top] of selected ? cornersOf([x, y, w, h]) : []) {
        context.fillRect(left - 4, top - 4, 8, 8);
      }
      const text = `${id} ${label}`.trim();
      const top = Math.max(y - 17, -this.origin[1]);
      context.fillRect(x, top, context.measureText(text).width + 10, 17);
      context.fillStyle = "#000";
      context.fillText(text, x + 5, top + 13);
    }
  }
}
