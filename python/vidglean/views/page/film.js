// The embedded copy of the video, addressed by the source's frame numbers.

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

class Film {
  #place = 0;

  constructor(video, bytes, about, onMove) {
    Object.assign(this, { video, about, onMove });
    this.first = about.start;
    this.last = about.start + (about.count - 1) * about.step;
    video.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
    video.defaultPlaybackRate = video.playbackRate = clamp(
      about.fps / about.step / about.filmFps,
      1 / 16,
      16,
    );
    video.onended = () => this.seek(this.last);
    video.onseeked = onMove;
    const follow = (_, { mediaTime }) => {
      if (!video.paused) {
        this.#place = Math.round(mediaTime * about.filmFps);
        onMove();
      }
      video.requestVideoFrameCallback(follow);
    };
    video.requestVideoFrameCallback(follow);
  }

  get frame() {
    return this.first + this.#place * this.about.step;
  }

  shows(frame) {
    return frame >= this.first && frame <= this.last && (frame - this.first) % this.about.step === 0;
  }

  /** Stop on the nearest frame that the film has. */
  seek(frame) {
    this.video.pause();
    this.#place = Math.round((clamp(frame, this.first, this.last) - this.first) / this.about.step);
    // The middle of a frame's time is safe from rounding.
    this.video.currentTime = (this.#place + 0.5) / this.about.filmFps;
    this.onMove();
  }

  toggle() {
    if (!this.video.paused) return this.seek(this.frame);
    if (this.frame === this.last) this.seek(this.first);
    this.video.play().catch(this.onMove); // A pause may come before it starts.
  }

  /** Where a frame begins on a timeline, from 0 to 1. */
  shareOf(frame) {
    return (frame - this.first) / (this.about.count * this.about.step);
  }

  frameAt(share) {
    const { count, step } = this.about;
    return this.first + clamp(Math.floor(share * count), 0, count - 1) * step;
  }

  /** A picture of the box and its surroundings, like those that came with the page. */
  crop([x, y, w, h]) {
    const side = this.about.cropContext * Math.max(w, h);
    const region = [x + (w - side) / 2, y + (h - side) / 2, side, side];
    const canvas = document.createElement("canvas");
    canvas.width = canvas.height = this.about.cropSide;
    const [width, height] = this.about.size;
    const place = [-region[0], -region[1], width, height].map((v) => (v * canvas.width) / side);
    canvas.getContext("2d").drawImage(this.video, ...place);
    return { region, url: canvas.toDataURL("image/jpeg") };
  }
}
