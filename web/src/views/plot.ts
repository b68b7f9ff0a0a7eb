import { field, fill, h, input } from "../dom";
import { problemBox } from "../job";
import type { Table } from "../protocol";
import { t } from "../strings";
import * as cells from "./cells";
import { Chart, type Locate } from "./chart";
import { View, type Bench } from "./view";

/** A scatter plot for one axis, and a heat map for more. */
export class PlotView extends View {
  private table: Table | undefined;
  private locate: Locate = () => undefined;
  private readonly redraw = (): void => this.draw();
  private readonly canvas = h("canvas", { class: "plot", role: "img", "aria-label": t.plotLabel });
  private readonly readout = h("p", { class: "quiet readout" }, t.plotHint);
  private readonly slider = input("0", this.redraw, { type: "range", min: 0 });
  private readonly sliceName = h("code");
  private readonly slice = h("div", { class: "field", hidden: true }, field(t.slice, this.slider), this.sliceName);
  private readonly resizes = new ResizeObserver(this.redraw);

  constructor(bench: Bench) {
    super(bench);
    this.resizes.observe(this.canvas);
    window.addEventListener("themechange", this.redraw);
    this.canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
      const index = this.locate(offsetX, offsetY);
      const known = this.table && index !== undefined && this.table.cells[index] !== null;
      this.readout.textContent = known && this.table ? cells.describe(this.table, index) : t.plotHint;
    });
    fill(this.controls, this.toggle("pattern", t.outcomesOnly, this.redraw), this.slice);
  }

  refresh(): void {
    this.job.run("table", { picture: true }, (table) => {
      this.table = table;
      const legend = cells.legend(cells.outcomesIn(table));
      fill(this.job.body, table.stopped && problemBox(table.stopped), this.canvas, legend, this.readout);
      this.draw();
    });
  }

  override destroy(): void {
    super.destroy();
    this.resizes.disconnect();
    window.removeEventListener("themechange", this.redraw);
  }

  private draw(): void {
    const { table } = this;
    if (!table || this.canvas.clientWidth === 0) return;
    const chart = new Chart(this.canvas, table, this.address.flag("pattern"));
    const planes = cells.planes(table);
    this.slice.hidden = !planes || planes.count === 1;
    if (!planes) {
      this.locate = chart.scatter(cells.onlyAxis(table) ?? { name: "", numeric: false, values: [t.start] });
      return;
    }
    this.slider.max = `${planes.count - 1}`;
    this.sliceName.textContent = cells.named(planes.outer, this.slider.valueAsNumber);
    this.locate = chart.heatMap(planes, this.slider.valueAsNumber);
  }
}
