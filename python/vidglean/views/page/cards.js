// A card for each object: its crops, and a timeline of its scores and gaps.

const MOST_CROPS = 8;
const styled = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const GAP_COLOUR = styled("lost");
const SCORE_COLOURS = [[0.7, styled("sure")], [0.4, styled("doubtful")], [0, styled("weak")]];

const percent = (share) => `${100 * share}%`;
const counted = (count, noun, plural = `${noun}s`) => `${count} ${count === 1 ? noun : plural}`;

/** The usual distance of frames with boxes: more than 1 after `--step`, and not a gap. */
function strideOf(objects) {
  const divisor = (a, b) => (b ? divisor(b, a % b) : a);
  let stride = 0;
  for (const { rows } of objects.values()) {
    for (const { frame } of rows) stride = divisor(stride, frame - rows[0].frame);
  }
  return stride || 1;
}

/** The first and last frame of each stretch in which the object is lost. */
function gapsOf({ rows }, stride) {
  return rows.slice(1).flatMap(({ frame }, place) => {
    const first = rows[place].frame + stride;
    return frame > first ? [[first, frame - 1]] : [];
  });
}

const meanScore = ({ rows }) => rows.reduce((sum, row) => sum + row.score, 0) / rows.length;

/** The mean score over the object's whole time, a gap counting as 0. */
function certaintyOf(object, stride) {
  const { rows } = object;
  return (meanScore(object) * rows.length) / ((rows.at(-1).frame - rows[0].frame) / stride + 1);
}

/** Each column of pixels shows the lowest score among its frames, and any gap. */
function drawTimeline(canvas, object, film, stride) {
  const context = freshContext(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  const span = (first, end) => {
    const left = Math.floor(film.shareOf(first) * width);
    return [left, Math.max(Math.floor(film.shareOf(end) * width), left + 1)];
  };
  const lowest = new Float32Array(width).fill(Infinity);
  for (const { frame, score } of object?.rows ?? []) {
    const [left, right] = span(frame, frame + stride);
    for (let x = Math.max(left, 0); x < Math.min(right, width); x++) {
      lowest[x] = Math.min(lowest[x], score);
    }
  }
  lowest.forEach((score, x) => {
    if (score > 1) return;
    context.fillStyle = SCORE_COLOURS.find(([least]) => score >= least)[1];
    context.fillRect(x, height, 1, -height * (0.15 + 0.85 * score));
  });
  context.fillStyle = GAP_COLOUR;
  for (const [first, last] of object ? gapsOf(object, stride) : []) {
    const [left, right] = span(first, last + 1);
    context.fillRect(left, height - 5, right - left, 5);
  }
}

class Cards {
  #cards = new Map();
  #inSight = new Set();

  constructor(list, film, stride, handlers) {
    Object.assign(this, { list, film, stride, handlers });
    // Only the cards in sight are filled, so that thousands of objects cost little.
    this.watcher = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          const card = this.#cards.get(Number(target.dataset.id));
          if (isIntersecting) this.#inSight.add(card);
          else this.#inSight.delete(card);
        }
        this.#fill();
      },
      { root: list, rootMargin: "300px" },
    );
    new ResizeObserver(() => {
      for (const card of this.#cards.values()) card.filledWith = null;
      this.#fill();
    }).observe(list);
  }

  /** The ids from top to bottom. */
  get order() {
    return Array.from(this.list.children, (element) => Number(element.dataset.id));
  }

  elementOf(id) {
    return this.#cards.get(id)?.element;
  }

  /** Cards keep the places that they first had, so that an edit does not shuffle them. */
  show(objects) {
    for (const object of objects.values()) {
      if (!this.#cards.has(object.id)) this.#cards.set(object.id, this.#newCard(object));
    }
    const cards = [...this.#cards.values()].sort((a, b) => a.certainty - b.certainty);
    let following = null;
    for (const card of cards.reverse()) {
      card.object = objects.get(card.id);
      if (!card.object) card.element.remove();
      else if (!card.element.isConnected) this.list.insertBefore(card.element, following);
      if (card.object) following = card.element;
    }
    this.#fill();
  }

  mark(className, id) {
    this.list.querySelector(`.${className}`)?.classList.remove(className);
    this.elementOf(id)?.classList.add(className);
  }

  #newCard(object) {
    const { id } = object;
    const { onSelect, onRange, onName, onMerge, onReject } = this.handlers;
    const element = document.querySelector("#card").content.firstElementChild.cloneNode(true);
    const part = (selector) => element.querySelector(selector);
    element.dataset.id = part(".id").textContent = id;
    element.style.setProperty("--colour", colourOf(id));
    element.onclick = ({ target }) => target.closest("button, .timeline") || onSelect(id);
    part("input").value = labelOf(object);
    part("input").onchange = ({ target }) => onName(id, target.value.trim());
    part(".merge").onclick = () => onMerge(id);
    part(".discard").onclick = () => onReject(id);

    const timeline = part(".timeline");
    const frameAt = ({ clientX }) => {
      const { left, width } = timeline.getBoundingClientRect();
      return this.film.frameAt((clientX - left) / width);
    };
    timeline.onpointerdown = (down) => {
      timeline.setPointerCapture(down.pointerId);
      onSelect(id, frameAt(down));
      timeline.onpointermove = (move) => {
        if (Math.abs(move.clientX - down.clientX) >= LEAST_DRAG) onRange(frameAt(down), frameAt(move));
      };
    };
    timeline.onlostpointercapture = () => (timeline.onpointermove = null);
    this.watcher.observe(element);
    return { id, element, certainty: certaintyOf(object, this.stride) };
  }

  #fill() {
    for (const card of this.#inSight) {
      const { object, element } = card;
      if (!object || card.filledWith === object) continue;
      card.filledWith = object;
      const gaps = gapsOf(object, this.stride).length;
      const field = element.querySelector("input");
      if (field !== document.activeElement) field.value = labelOf(object);
      element.querySelector(".facts").textContent = [
        counted(object.rows.length, "box", "boxes"),
        `score ${meanScore(object).toFixed(2)}`,
        ...(gaps ? [counted(gaps, "gap")] : []),
      ].join(" · ");
      const rows = object.rows.filter((row) => row.crop);
      const share = Math.min(MOST_CROPS / rows.length, 1);
      const spread = rows.filter((_, n) => Math.floor(n * share) > Math.floor((n - 1) * share));
      element.querySelector(".strip").replaceChildren(...spread.map((row) => this.#crop(card.id, row)));
      drawTimeline(element.querySelector("canvas"), object, this.film, this.stride);
    }
  }

  #crop(id, { frame, box: [x, y, w, h], score, crop }) {
    const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
    const [left, top, side] = crop.region;
    const outline = make("i");
    for (const [name, value] of Object.entries({ left: x - left, top: y - top, width: w, height: h })) {
      outline.style[name] = percent(value / side);
    }
    const title = `Frame ${frame}, score ${score.toFixed(2)}`;
    const button = make("button", { title, tabIndex: -1, onclick: () => this.handlers.onSelect(id, frame) });
    button.append(make("img", { src: crop.url, alt: title }), outline, make("span", { textContent: frame }));
    return button;
  }
}
