import { button, grouped, make, part } from "./dom.js";
import { Inspector } from "./inspector.js";
import { Picture } from "./picture.js";
import { Run } from "./run.js";
import { Timeline } from "./timeline.js";
import { Tree } from "./tree.js";

/** @import {PageData, View} from "./run.js" */

/**
 * What the page has of a log, and what it leaves out.
 * @param {Run} run
 * @param {number} stride
 */
function coverageOf({ data }, stride) {
  if (data.ticks.length === 0) return "This log has none of the page's ticks.";
  const whole = `${grouped(data.firstTick)} to ${grouped(data.lastTick)}`;
  const shown = `${grouped(data.ticks[0] ?? 0)} to ${grouped(data.ticks.at(-1) ?? 0)}`;
  const sentences = [shown === whole ? `All ticks, ${whole}.` : `Ticks ${shown}, of ${whole}.`];
  if (data.inputsOnly) sentences.push("The log has only inputs, and no state after its start.");
  else
    sentences.push(
      `The timeline counts everything. The state is kept ${stride === 1 ? "for every tick" : `every ${grouped(stride)} ticks`}.`,
    );
  if (data.frames.some((frame) => frame.followed !== data.entities[frame.row]))
    sentences.push("Entities are a sample of whole subtrees, and the picture shades where all are.");
  if (data.isDamaged) sentences.push("The log is damaged after that.");
  return sentences.join(" ");
}

/**
 * Buttons of which one is pressed. It returns the function that says which.
 * @param {string} id
 * @param {string[]} labels
 * @param {(index: number) => void} choose
 */
function choice(id, labels, choose) {
  const buttons = labels.map((label, index) => button(label, () => choose(index), ""));
  part(id, HTMLElement).replaceChildren(...buttons);
  return (/** @type {number} */ chosen) => {
    for (const [index, each] of buttons.entries()) each.ariaPressed = String(index === chosen);
  };
}

/** Holds what is chosen, and has the panels draw it. */
class Page {
  #row = 0;
  #bySystem = false;
  /** @type {string | null} */
  #selected = null;
  /** @type {number | undefined} */
  #film;
  #tickBox = part("tick", HTMLInputElement);
  #slider = part("slider", HTMLInputElement);
  #playButton = part("play", HTMLButtonElement);

  /** @param {PageData} data */
  constructor(data) {
    /** @type {string[]} */
    const kindNames = [];
    this.data = data;
    this.runs = data.runs.map((each) => new Run(each, data.up, kindNames));
    this.run = /** @type {Run} */ (this.runs[0]);

    const select = (/** @type {string} */ id) => this.#select(id);
    this.timeline = new Timeline(data.difference?.tick, (row) => this.#goToRow(row));
    this.tree = new Tree(select);
    this.picture = new Picture(this.runs, data.up, select);
    this.inspector = new Inspector(select, (tick) => this.#goToTick(tick));
    this.showLog = choice(
      "logs",
      data.runs.map((each) => each.name),
      (index) => this.#switchTo(this.runs[index]),
    );
    this.showGrouping = choice("grouping", ["By kind", "By system"], (index) => this.#group(index === 1));

    this.#playButton.addEventListener("click", () => this.#togglePlay());
    this.#slider.addEventListener("input", () => this.#goToRow(this.#slider.valueAsNumber));
    this.#tickBox.addEventListener("focus", () => this.#film !== undefined && this.#togglePlay());
    this.#tickBox.addEventListener("change", () => this.#goToTick(this.#tickBox.valueAsNumber || 0));
    document.addEventListener("keydown", (event) => this.#onKey(event));
    window.addEventListener("resize", () => this.#draw());
  }

  /** On the difference, or else on the first state that has entities. */
  open() {
    const { difference, runs, agreed } = this.data;
    document.title = `${runs.map((each) => each.name).join(" and ")} · tock view`;
    const verdict = part("verdict", HTMLElement);
    verdict.hidden = runs.length === 1;
    verdict.classList.toggle("differs", difference !== null);
    if (difference)
      verdict.append(
        button("First difference:", () => this.#goToDifference()),
        " ",
        make("span", "", difference.message),
      );
    else verdict.append(`No difference in the ${grouped(agreed)} ticks that were compared.`);

    if (difference && !runs.some((each) => each.ticks.includes(difference.tick)))
      verdict.append(" (That tick is not on this page.)");

    this.#row = this.run.data.frames.find((frame) => frame.followed > 0)?.row ?? 0;
    if (difference) this.#goToDifference();
    else this.#draw();
  }

  #draw() {
    const { run } = this;
    const tick = run.data.ticks[this.#row] ?? 0;
    const frame = run.frameOfRow(this.#row);
    const frameTick = run.tickOfFrame(frame);
    const other = this.runs.find((each) => each !== run);
    const otherRow = this.#sameRowIn(other, run.data.frames[frame]?.row ?? 0);
    const otherFrame = other?.frameOfRow(otherRow) ?? -1;
    /** @type {View} */
    const view = {
      run,
      other,
      row: this.#row,
      frame,
      otherFrame: other?.tickOfFrame(otherFrame) === frameTick ? otherFrame : -1,
      selected: this.#selected,
    };

    this.#tickBox.value = String(tick);
    this.#slider.max = String(run.data.ticks.length - 1);
    this.#slider.value = String(this.#row);
    this.#slider.ariaValueText = `tick ${tick}`;
    this.showLog(this.runs.indexOf(run));
    this.showGrouping(this.#bySystem ? 1 : 0);
    part("coverage", HTMLElement).textContent = coverageOf(run, this.data.stride);
    const state = run.data.frames[frame];
    const population = run.data.entities[state?.row ?? -1] ?? 0;
    part("state", HTMLElement).textContent = state
      ? `State of tick ${frameTick} · ${state.followed === population ? "all" : `${grouped(state.followed)} of`} ${grouped(population)} entities · checksum ${state.checksum}`
      : "";

    this.timeline.draw(view, this.#bySystem ? "systems" : "kinds");
    this.tree.draw(view);
    this.picture.draw(view);
    this.inspector.draw(view);
  }

  /**
   * A log's last tick has two rows if direct calls came after it.
   * @param {Run | undefined} other
   * @param {number} row
   */
  #sameRowIn(other, row) {
    const tick = this.run.data.ticks[row] ?? 0;
    const last = row === this.run.data.ticks.length - 1 ? other?.data.ticks.lastIndexOf(tick) : undefined;
    return last !== undefined && last >= 0 ? last : (other?.rowOfTick(tick) ?? 0);
  }

  /** @param {number} row */
  #goToRow(row) {
    this.#row = Math.max(0, Math.min(row, this.run.data.ticks.length - 1));
    this.#draw();
  }

  /** @param {number} tick */
  #goToTick(tick) {
    this.#goToRow(this.run.rowOfTick(tick));
  }

  /**
   * False if there is no such frame.
   * @param {number} step
   */
  #stepFrames(step) {
    const frame = this.run.data.frames[this.run.frameOfRow(this.#row) + step];
    if (frame) this.#goToRow(frame.row);
    return frame !== undefined;
  }

  /** In the log that has most to show of it. */
  #goToDifference() {
    const { difference } = this.data;
    if (!difference) return;
    const places = this.runs.flatMap((run) => {
      const rows = [run.data.ticks.indexOf(difference.tick), run.data.ticks.lastIndexOf(difference.tick)];
      return rows.map((row) => {
        const frame = run.frameOfRow(row);
        const state = run.data.frames[frame]?.row === row ? run.data.frames[frame] : undefined;
        return {
          run,
          row,
          checksum: state?.checksum,
          hasEntity: Boolean(state && run.holds(difference.entity, frame)),
        };
      });
    });
    // If the tick itself agrees, the difference is in the direct calls after it.
    const agreed = places[0]?.checksum === places[2]?.checksum ? places[0]?.checksum : undefined;
    const worth = (/** @type {(typeof places)[number]} */ { row, checksum, hasEntity }) =>
      Number(row >= 0) + (checksum && checksum !== agreed ? 2 : 0) + Number(hasEntity);
    const best = places.reduce((one, other) => (worth(other) > worth(one) ? other : one));
    this.run = best.run;
    this.#selected = difference.entity;
    this.#goToRow(best.row);
  }

  /** @param {string} id */
  #select(id) {
    this.#selected = id;
    this.#draw();
  }

  /** @param {Run | undefined} run */
  #switchTo(run) {
    if (!run) return;
    const row = this.#sameRowIn(run, this.#row);
    this.run = run;
    this.#goToRow(row);
  }

  /** @param {boolean} bySystem */
  #group(bySystem) {
    this.#bySystem = bySystem;
    this.#draw();
  }

  #togglePlay() {
    const wasPlaying = this.#film !== undefined;
    clearInterval(this.#film);
    this.#film = undefined;
    this.#playButton.textContent = wasPlaying ? "Play" : "Pause";
    if (wasPlaying) return;
    if (this.run.frameOfRow(this.#row) === this.run.data.frames.length - 1) this.#goToRow(0);
    const framesASecond = this.data.stride <= 2 ? 30 : 10;
    this.#film = setInterval(() => this.#stepFrames(1) || this.#togglePlay(), 1000 / framesASecond);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { target, key } = event;
    const isTyping = target instanceof HTMLInputElement && target !== this.#slider;
    const pressesButton = key === " " && target instanceof Element && target.matches("button, summary");
    if (event.defaultPrevented || isTyping || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
    const reach = event.shiftKey ? 10 : 1;
    /** @type {Record<string, () => unknown>} */
    const actions = {
      " ": () => this.#togglePlay(),
      ArrowLeft: () => this.#goToRow(this.#row - reach),
      ArrowRight: () => this.#goToRow(this.#row + reach),
      ",": () => this.#stepFrames(-1),
      ".": () => this.#stepFrames(1),
      Home: () => this.#goToRow(0),
      End: () => this.#goToRow(Number.POSITIVE_INFINITY),
      "/": () => this.tree.startSearch(),
      "+": () => this.picture.zoomBy(2),
      "=": () => this.picture.zoomBy(2),
      "-": () => this.picture.zoomBy(0.5),
      0: () => this.picture.showAll(),
      g: () => this.#group(!this.#bySystem),
      l: () => this.#switchTo(this.runs.find((each) => each !== this.run)),
      d: () => this.#goToDifference(),
    };
    if (!Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]?.();
  }
}

new Page(JSON.parse(part("data", HTMLScriptElement).text)).open();
