import { h } from "../dom";
import { t } from "../strings";

const KEY_STEP = 60;
export const ZOOM_STEP = 1.25;
/** A press that moves less than this is a click. */
const DRAG_THRESHOLD = 4;
/** Below this scale labels cannot be read, so a new picture is cut off instead. */
const LEGIBLE = 0.8;

/** A window on a picture, moved by dragging, the wheel and the keyboard. */
export class Pan {
  private readonly content = h("div", { class: "content" });
  readonly element = h("div", { class: "pan", tabindex: 0, role: "group", "aria-label": t.graphLabel }, this.content);
  private x = 0;
  private y = 0;
  private scale = 1;

  constructor() {
    this.element.addEventListener("pointerdown", (event) => this.drag(event));
    this.element.addEventListener("keydown", (event) => this.key(event));
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault();
      const { left, top } = this.element.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)), event.clientX - left, event.clientY - top);
    };
    this.element.addEventListener("wheel", onWheel, { passive: false });
  }

  show(picture: Element): void {
    this.content.replaceChildren(picture);
    this.fit(LEGIBLE);
  }

  fit(least = 0): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    const { offsetWidth, offsetHeight } = this.content;
    this.scale = Math.max(Math.min(width / offsetWidth, height / offsetHeight, 1.3) || 1, least);
    this.x = (width - offsetWidth * this.scale) / 2;
    this.y = Math.max((height - offsetHeight * this.scale) / 2, 0);
    this.move(0, 0);
  }

  zoom(factor: number, x = this.element.clientWidth / 2, y = this.element.clientHeight / 2): void {
    const scale = Math.min(Math.max(this.scale * factor, 0.03), 5);
    const change = 1 - scale / this.scale;
    this.scale = scale;
    this.move((x - this.x) * change, (y - this.y) * change);
  }

  /** Brings a part of the picture into the window, if it is not there. */
  reveal(part: Element): void {
    const [inner, outer] = [part.getBoundingClientRect(), this.element.getBoundingClientRect()];
    const shift = (before: number, after: number): number =>
      before < 0 ? KEY_STEP - before : after < 0 ? after - KEY_STEP : 0;
    this.move(
      shift(inner.left - outer.left, outer.right - inner.right),
      shift(inner.top - outer.top, outer.bottom - inner.bottom),
    );
  }

  private move(right: number, down: number): void {
    this.x += right;
    this.y += down;
    this.content.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.scale})`;
  }

  private drag(press: PointerEvent): void {
    if (press.button !== 0 || !press.isPrimary) return;
    const dragging = new AbortController();
    let last = press;
    const onMove = (event: PointerEvent): void => {
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (!event.isPrimary || (last === press && Math.hypot(right, down) < DRAG_THRESHOLD)) return;
      this.element.setPointerCapture(event.pointerId);
      this.move(right, down);
      last = event;
    };
    const { signal } = dragging;
    window.addEventListener("pointermove", onMove, { signal });
    for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, () => dragging.abort(), { signal });
  }

  private key(event: KeyboardEvent): void {
    const actions: Record<string, () => void> = {
      ArrowLeft: () => this.move(KEY_STEP, 0),
      ArrowRight: () => this.move(-KEY_STEP, 0),
      ArrowUp: () => this.move(0, KEY_STEP),
      ArrowDown: () => this.move(0, -KEY_STEP),
      "+": () => this.zoom(ZOOM_STEP),
      "=": () => this.zoom(ZOOM_STEP),
      "-": () => this.zoom(1 / ZOOM_STEP),
      "0": () => this.fit(),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
