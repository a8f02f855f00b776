import { alarmColour, blank, grouped, legendItem, lineColour, part, quietColour, roundStep } from "./dom.js";

/** @import {Member, Run, View} from "./run.js" */
/** @typedef {{x: number, y: number}} Point */

/**
 * What holds every entity of every frame.
 * @param {Run[]} runs
 */
function boundsOf(runs) {
  const all = runs.flatMap((run) => run.data.frames.flatMap((frame) => frame.overview ?? []));
  const x = Math.min(...all.map((each) => each.x));
  const y = Math.min(...all.map((each) => each.y));
  const width = Math.max(...all.map((each) => each.x + each.width)) - x;
  const height = Math.max(...all.map((each) => each.y + each.height)) - y;
  return all.length === 0 ? { x: 0, y: 0, width: 0, height: 0 } : { x, y, width, height };
}

/**
 * A pixel for each cell of the grid, the brighter the more entities it has.
 * @param {string} cells
 */
function shadesOf(cells) {
  const side = Math.sqrt(cells.length);
  const levels = Array.from(cells, (letter) => letter.charCodeAt(0) - "a".charCodeAt(0));
  const most = levels.reduce((one, other) => Math.max(one, other));
  const image = new ImageData(side, side);
  levels.forEach((level, cell) => {
    const flipped = (side - 1 - Math.floor(cell / side)) * side + (cell % side);
    image.data.set([96, 122, 184, 130 * (level / most) ** 2], 4 * flipped);
  });
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** The entities that have transforms, from above. */
export class Picture {
  #canvas = part("picture", HTMLCanvasElement);
  #legend = part("kinds", HTMLElement);
  #zoom = 1;
  /** @type {Point} */
  #centre;
  /** @type {View | undefined} */
  #view;
  /** @type {(Point & {member: Member})[]} On the screen */
  #dots = [];

  /**
   * @param {Run[]} runs
   * @param {string} up
   * @param {(id: string) => void} select
   */
  constructor(runs, up, select) {
    this.up = up;
    this.bounds = boundsOf(runs);
    this.#centre = this.#middle();
    let travelled = 0;
    this.#canvas.addEventListener("pointerdown", (event) => {
      this.#canvas.setPointerCapture(event.pointerId);
      travelled = 0;
    });
    this.#canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (buttons !== 1) return;
      travelled += Math.hypot(movementX, movementY);
      this.#look(
        { x: this.#centre.x - movementX / this.#scale(), y: this.#centre.y + movementY / this.#scale() },
        this.#zoom,
      );
    });
    this.#canvas.addEventListener("pointerup", (event) => {
      const id = travelled < 4 && this.#nearest({ x: event.offsetX, y: event.offsetY });
      if (id) select(id);
    });
    this.#canvas.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
  }

  /**
   * Also moves to the selected entity, if that has a place.
   * @param {number} factor
   */
  zoomBy(factor) {
    const track = this.#view?.run.trackOf(this.#view.selected, this.#view.frame);
    this.#look((track && this.#view?.run.placeOf(track, this.#view.frame)) ?? this.#centre, this.#zoom * factor);
  }

  showAll() {
    this.#look(this.#middle(), 1);
  }

  /** @param {View} view */
  draw(view) {
    this.#view = view;
    const { run, frame } = view;
    const { pen, width, height } = blank(this.#canvas);
    const scale = this.#scale();
    /** @param {Point} place */
    const onScreen = ({ x, y }) => ({
      x: width / 2 + (x - this.#centre.x) * scale,
      y: height / 2 - (y - this.#centre.y) * scale,
    });

    const overview = run.data.frames[frame]?.overview;
    if (overview?.cells) {
      const corner = onScreen({ x: overview.x, y: overview.y + overview.height });
      pen.drawImage(shadesOf(overview.cells), corner.x, corner.y, overview.width * scale, overview.height * scale);
    }
    this.#dots = [...run.membersOf(frame).values()].flatMap((member) => {
      const place = run.placeOf(member.track, frame);
      return place ? { ...onScreen(place), member } : [];
    });
    this.#drawTies(pen);
    this.#drawDots(pen, view, onScreen);
    this.#drawSelection(pen, view, onScreen);

    pen.fillStyle = quietColour;
    if (!overview) {
      pen.textAlign = "center";
      pen.fillText(frame < 0 ? "There is no state to show." : "No entity has a transform.", width / 2, height / 2);
      return;
    }
    const ruler = roundStep(50 / scale);
    pen.fillRect(12, height - 12, ruler * scale, 1);
    pen.fillText(`${ruler >= 1 ? grouped(ruler) : ruler.toPrecision(1)}   x →  ${this.up} ↑`, 12, height - 18);
  }

  /**
   * A faint line from each entity to its parent.
   * @param {CanvasRenderingContext2D} pen
   */
  #drawTies(pen) {
    const parents = new Map(this.#dots.filter((dot) => dot.member.children > 0).map((dot) => [dot.member.index, dot]));
    pen.beginPath();
    for (const { x, y, member } of this.#dots) {
      const parent = parents.get(member.parent);
      if (!parent || Math.hypot(parent.x - x, parent.y - y) < 3) continue;
      pen.moveTo(x, y);
      pen.lineTo(parent.x, parent.y);
    }
    pen.strokeStyle = lineColour;
    pen.stroke();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {View} view
   * @param {(place: Point) => Point} onScreen
   */
  #drawDots(pen, { run, frame }, onScreen) {
    // Parents go on top, since their parts tend to be close by.
    const parentsLast = this.#dots.toSorted((one, other) => one.member.children - other.member.children);
    const kinds = [...new Set(parentsLast.map((dot) => dot.member.kind))];
    const size = Math.min(4, 1.3 * this.#zoom ** 0.4) * (this.#dots.length < 200 ? 2 : 1);
    // A trail says which way an entity goes only if frames are close together.
    const hasTrails = (run.tickOfFrame(frame) ?? 0) - (run.tickOfFrame(frame - 1) ?? 0) <= 2;
    const items = kinds.map((kind) => {
      const dots = this.#dots.filter((dot) => dot.member.kind === kind);
      const heads = new Path2D();
      const trails = new Path2D();
      for (const { x, y, member } of dots) {
        const radius = member.children > 0 ? 1.7 * size : size;
        heads.moveTo(x + radius, y);
        heads.arc(x, y, radius, 0, 2 * Math.PI);
        const before = hasTrails && run.placeOf(member.track, frame - 1);
        if (!before) continue;
        trails.moveTo(x, y);
        trails.lineTo(onScreen(before).x, onScreen(before).y);
      }
      pen.fillStyle = run.colourOf(kind);
      pen.strokeStyle = `${run.colourOf(kind)}70`;
      pen.stroke(trails);
      pen.fill(heads);
      return { kind, count: dots.length };
    });
    const listed = items.sort((one, other) => one.kind - other.kind).slice(0, 12);
    this.#legend.replaceChildren(
      ...listed.map(({ kind, count }) => legendItem(run.colourOf(kind), run.text(kind), count)),
    );
  }

  /**
   * A ring and the way that it came, and in red those of the other log.
   * @param {CanvasRenderingContext2D} pen
   * @param {View} view
   * @param {(place: Point) => Point} onScreen
   */
  #drawSelection(pen, view, onScreen) {
    pen.lineWidth = 1.5;
    for (const { run, frame, colour, radius } of [
      { run: view.other, frame: view.otherFrame, colour: alarmColour, radius: 13 },
      { run: view.run, frame: view.frame, colour: "#fff", radius: 9 },
    ]) {
      const track = run?.trackOf(view.selected, frame);
      const place = track && run?.placeOf(track, frame);
      if (!run || !track || !place) continue;
      pen.strokeStyle = colour;
      pen.beginPath();
      for (let earlier = Math.max(track.first, frame - 40); earlier <= frame; ++earlier) {
        const { x, y } = onScreen(run.placeOf(track, earlier) ?? place);
        pen.lineTo(x, y);
      }
      const { x, y } = onScreen(place);
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.stroke();
    }
  }

  #middle() {
    const { x, y, width, height } = this.bounds;
    return { x: x + width / 2, y: y + height / 2 };
  }

  /** Pixels for one unit of the world. */
  #scale() {
    const fit = Math.min(this.#canvas.clientWidth / this.bounds.width, this.#canvas.clientHeight / this.bounds.height);
    return 0.92 * this.#zoom * (Number.isFinite(fit) && fit > 0 ? fit : 1);
  }

  /**
   * @param {Point} centre
   * @param {number} zoom
   */
  #look(centre, zoom) {
    this.#centre = centre;
    this.#zoom = Math.max(0.25, Math.min(zoom, 1e6));
    if (this.#view) this.draw(this.#view);
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    const factor = Math.exp(-event.deltaY / 400);
    // The point under the pointer stays there.
    const shift = (1 - 1 / factor) / this.#scale();
    const x = this.#centre.x + (event.offsetX - this.#canvas.clientWidth / 2) * shift;
    const y = this.#centre.y - (event.offsetY - this.#canvas.clientHeight / 2) * shift;
    this.#look({ x, y }, this.#zoom * factor);
  }

  /** @param {Point} pointer */
  #nearest(pointer) {
    let reach = 14;
    let nearest;
    for (const { x, y, member } of this.#dots) {
      const distance = Math.hypot(x - pointer.x, y - pointer.y);
      if (distance >= reach) continue;
      reach = distance;
      nearest = member.track.id;
    }
    return nearest;
  }
}
