import type { Address } from "./address";
import { checkbox, field, fill, h, input } from "./dom";
import type { Game, Shape } from "./protocol";
import { t } from "./strings";

const nameOf = (setting: string): string => setting.split("=", 1)[0] ?? "";
const valueOf = (setting: string): string => setting.slice(nameOf(setting).length + 1);

/** The names under which an axis is bounded, each with an example. */
function bounds({ name, kind }: Shape["axes"][number]): [string, string][] {
  if (kind === "number") return [[name, "0..30"]];
  const length: [string, string] = [`${name}.len`, "0..3"];
  return kind === "list" ? [length, [`${name}.max`, "4"]] : [length, [`${name}.chars`, "ab"]];
}

/** The form for params, ranges and the convention of play. */
export class Settings {
  readonly element = h("div", { class: "settings" });
  private shape: Shape = { params: [], axes: [], misere: false, warnings: [] };
  private shown = "";

  constructor(
    private readonly address: Address,
    private readonly onChange: () => void,
  ) {}

  /** The game as it is set. Settings of names that the rules lack at present wait in the address. */
  game(): Game {
    const { params, axes } = this.shape;
    const entries = this.address.list("set").map((setting): [string, string] => [nameOf(setting), valueOf(setting)]);
    const among = (names: string[]): [string, string][] => entries.filter(([name]) => names.includes(name));
    const integers = params.filter(({ integer }) => integer).map(({ name }) => name);
    // A param with a range is a further axis of the table, and formulas are then for all its values.
    const ranged = among(integers).flatMap(([name, value]) => (/^[^[({]*\.\./.test(value) ? [name] : []));
    return {
      rules: this.address.get("rules"),
      params: among(params.map(({ name }) => name).filter((name) => !ranged.includes(name))),
      ranges: among([...ranged, ...axes.flatMap(bounds).map(([name]) => name)]),
      any: integers.filter((name) => ranged.includes(name) || this.address.list("any").includes(name)),
      misere: this.address.flag("misere") && !this.shape.misere,
    };
  }

  show(shape: Shape): void {
    this.shape = shape;
    const form = JSON.stringify([shape.params, shape.axes, shape.misere]);
    if (form === this.shown) return;
    this.shown = form;
    const params = shape.params.map(({ name, value, integer }) =>
      h("div", { class: "param" }, this.setting(name, value), integer && this.anyBox(name)),
    );
    const ranges = shape.axes.flatMap(bounds).map(([name, example]) => this.setting(name, t.forExample(example)));
    const misere = checkbox(t.misere, this.address.flag("misere"), (checked) => {
      this.address.set("misere", checked);
      this.onChange();
    });
    fill(this.element, group(t.params, params), group(t.ranges, ranges), !shape.misere && misere);
  }

  private setting(name: string, placeholder: string): HTMLElement {
    const current = this.address.list("set").find((setting) => nameOf(setting) === name);
    const onInput = (value: string): void => {
      const others = this.address.list("set").filter((setting) => nameOf(setting) !== name);
      this.address.setList("set", value.trim() ? [...others, `${name}=${value.trim()}`] : others);
      this.onChange();
    };
    return field(`${name} =`, input(valueOf(current ?? ""), onInput, { placeholder }));
  }

  private anyBox(name: string): HTMLElement {
    return checkbox(t.forEvery(name), this.address.list("any").includes(name), (checked) => {
      const others = this.address.list("any").filter((other) => other !== name);
      this.address.setList("any", checked ? [...others, name] : others);
      this.onChange();
    });
  }
}

function group(title: string, rows: HTMLElement[]): HTMLElement | false {
  return rows.length > 0 && h("div", { role: "group", "aria-label": title }, h("h3", {}, title), h("div", {}, ...rows));
}
