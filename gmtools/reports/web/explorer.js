// The map with all that surrounds it: search, layers, the slider, the key, and a place's details.

class Explorer {
  constructor(world, root) {
    Object.assign(this, { world, chosen: null });
    this.addToPanel = () => null; // A player's page adds what can be done there.
    this.panel = el("div", { className: "panel", role: "region", "aria-label": "Details", tabIndex: 0 });
    this.key = el("ul", { className: "key", "aria-label": "Key" });
    const frame = el("div", { className: "frame", role: "application",
      "aria-label": "Map. Arrow keys move it, plus and minus zoom, and Enter chooses the place in the middle." });
    const hasMap = Boolean(world.ground.lines);
    root.replaceChildren(
      el("div", { className: "tools" }, this.searchBox(), hasMap && this.layerList()),
      hasMap ? el("div", { className: "stage" }, frame, this.slider()) : "", hasMap ? this.key : "", this.panel);
    root.classList.toggle("no-map", !hasMap);
    this.drawing = hasMap ? new Drawing(world, frame, (place) => this.choose(place, false)) : null;
    const whole = button("⤢", () => this.drawing.frame([]), { className: "whole", title: "Show the whole map", "aria-label": "Show the whole map" });
    if (hasMap) frame.after(whole);
    this.refresh();
  }

  searchBox() {
    const found = el("div", { className: "found" }), status = el("span", { className: "unseen", role: "status" });
    const close = () => found.replaceChildren();
    const pick = (subject) => { input.value = ""; close(); this.choose(subject); };
    const input = el("input", { type: "search", placeholder: "Find by name", "aria-label": "Find a place or a nation", autocomplete: "off",
      oninput: () => {
        const hits = this.world.search(input.value).slice(0, 8);
        const kind = (hit) => (hit.isNation ? "nation" : hit.sea ? "sea" : "territory");
        status.textContent = input.value && `${hits.length} found`;
        found.replaceChildren(...hits.map((hit) => button([hit.name, " ", el("small", {}, kind(hit))], () => pick(hit))));
        if (input.value.trim() && !hits.length) found.append(el("p", {}, "Nothing has that name."));
      } });
    const onkeydown = (press) => {
      const stops = [input, ...found.querySelectorAll("button")], step = { ArrowDown: 1, ArrowUp: -1 }[press.key];
      if (step) { press.preventDefault(); stops[stops.indexOf(press.target) + step]?.focus(); }
      if (press.key === "Escape") { close(); input.focus(); }
    };
    const onsubmit = (event) => { event.preventDefault(); found.querySelector("button")?.click(); };
    const form = el("form", { role: "search", onsubmit, onkeydown }, input, status, found);
    document.addEventListener("click", (click) => form.contains(click.target) || close());
    return form;
  }

  layerList() {
    const { world } = this, changes = [world.own, ...world.turns.map((turn) => turn.changes)];
    const isUsed = (layer) => changes.some((tables) => tables[`shade of place:${layer.id}`] || tables[`shade of nation:${layer.id}`]);
    const list = el("select", { onchange: () => { this.drawing.layer = world.layers[list.value]; this.refresh(); } },
      el("option", { value: "" }, "Nations"), world.layers.filter(isUsed).map((layer) => el("option", { value: layer.id }, layer.title)));
    return el("label", {}, "Show ", list);
  }

  slider() {
    const last = this.world.turns.length - 1;
    this.range = el("input", { type: "range", min: 0, max: last, value: last, "aria-label": "Turn", oninput: () => this.goTo(Number(this.range.value)) });
    this.caption = el("output");
    const step = (by) => () => this.goTo(Math.min(Math.max(this.world.position + by, 0), last));
    const controls = [button("‹", step(-1), { "aria-label": "The turn before" }), this.range, button("›", step(1), { "aria-label": "The turn after" })];
    return el("div", { className: "turns" }, last > 0 && controls, this.caption);
  }

  goTo(position) {
    this.world.goTo(position);
    this.refresh();
  }

  refresh() {
    const { world, drawing } = this;
    this.describe();
    if (!drawing) return;
    this.caption.textContent = [`Turn ${world.turn.turn}`, world.turn.caption].filter(Boolean).join(" · ");
    this.range.value = world.position;
    this.range.setAttribute("aria-valuetext", this.caption.textContent);
    drawing.paint();
    this.key.replaceChildren(...this.keyEntries().map((entry) => el("li", {}, entry)));
  }

  keyEntries() {
    const { world } = this, { layer } = this.drawing, land = world.places.filter((place) => !place.sea);
    const has = (table) => world.tables.get(table)?.some(Boolean);
    const marks = [
      world.turn.battles.length && [el("span", { className: "mark battle", "aria-hidden": true }, "✸"), "Battle, with an arrow from the attacker"],
      has("enemies") && [el("span", { className: "front" }), "Border between enemies"],
      has("fleets") && [el("span", { className: "mark fleet" }, el("i")), "Fleet"],
      has("capital") && "★ Capital",
    ];
    if (layer) {
      const used = new Set(land.map((place) => world.lookUp("shade of ", layer.id, place)));
      const shades = layer.key.map(([, words], n) => used.has(n) && [swatch(shadeOf(layer, n)), words]);
      return [...shades, used.has(undefined) && [swatch(NEUTRAL), layer.blank], ...marks].filter(Boolean);
    }
    return [
      [swatch(NEUTRAL), "Neutral"],
      world.turn.handovers.length && [swatch(hatched("#7d8794", NEUTRAL, "rising", 1.8)), "Changed hands"],
      world.nations.some((each) => world.get("overlord", each) !== undefined) && [swatch(hatched(NEUTRAL, "#7d8794", "dots", 3)), "Puppet"],
      has("wasteland") && [swatch(hatched(NEUTRAL, "#343230", "mesh", 1.2)), "Wasteland"],
      ...marks,
    ].filter(Boolean);
  }

  // What is chosen by name is brought into view, and takes the keyboard's focus.
  choose(subject, byName = true) {
    this.chosen = subject;
    this.describe();
    this.drawing?.outline(subject);
    const places = subject?.isNation ? this.world.land(subject) : [subject];
    if (byName && places.some((place) => place?.at)) this.drawing.frame(places);
    this.panel.scrollTop = 0;
    const heading = this.panel.querySelector("h3");
    if (byName) heading.focus({ preventScroll: true });
    heading.scrollIntoView({ block: "nearest" });
  }

  link(subject) {
    return button([subject.isNation && swatch(subject.colour), subject.name], () => this.choose(subject), { className: "link" });
  }

  links(subjects) { return subjects.map((each, n) => [el("span", { className: "item" }, this.link(each), n < subjects.length - 1 && ","), " "]); }

  describe() {
    const { chosen, world } = this;
    const title = el("h3", { tabIndex: -1 }, chosen?.name ?? `Turn ${world.turn.turn}`);
    const close = chosen && button("×", () => this.choose(null), { "aria-label": "Close the details" });
    const parts = !chosen ? this.aboutTheTurn() : chosen.isNation ? this.aboutNation(chosen) : this.aboutPlace(chosen);
    const brief = world.turn.brief && el("p", { className: "soft" }, "To keep this file small, it has only the borders and wars of this turn.");
    this.panel.replaceChildren(el("div", {}, el("div", { className: "title" }, title, close), parts, brief));
  }

  aboutTheTurn() {
    const { world } = this, fought = [...new Set(world.turn.battles.map(([id]) => world.places[id]))];
    const held = world.nations.map((nation) => [nation, world.land(nation).length]).filter(([, count]) => count);
    return [
      el("p", { className: "soft" }, world.reader ? "Choose a place to see what you can do there." : "Choose a place to learn about it."),
      fought.length > 0 && [el("h4", {}, "Battles"), el("p", {}, this.links(fought))],
      el("h4", {}, "Nations, and their territories"),
      el("ul", { className: "nations" }, held.sort((a, b) => b[1] - a[1]).map(([nation, count]) => el("li", {}, this.link(nation), count))),
    ];
  }

  list(pairs) {
    const filled = pairs.filter(([, value]) => value?.length);
    return filled.length > 0 && el("dl", {}, filled.map(([title, value]) => [el("dt", {}, title), el("dd", {}, value)]));
  }

  aboutNation(nation) {
    const { world } = this, land = world.land(nation), overlord = world.nations[world.get("overlord", nation)];
    const seas = world.places.filter((place) => world.get("fleets", place)?.some(([id]) => id === nation.id));
    return [
      overlord && el("p", {}, "A puppet of ", this.link(overlord)),
      !land.length && el("p", {}, "It holds no land in this turn."),
      this.addToPanel(nation),
      this.list([...world.facts(nation), ["Capital", this.links(land.filter((place) => world.get("capital", place)))],
        ["Holds", this.links(land)], ["Fleets in", this.links(seas)]]),
    ];
  }

  aboutPlace(place) {
    const { world } = this, owner = world.owner(place), borders = world.borders(place);
    const status = place.sea ? "A sea zone" : !owner ? "Neutral" : [world.get("capital", place) ? "The capital of " : "Held by ", this.link(owner)];
    const forces = ["forces", "fleets"].flatMap((table) => world.get(table, place) ?? []);
    const story = world.story(place).map(({ turn, words, isBattle }) =>
      el("li", {}, el("b", {}, `Turn ${turn.turn}. `), words, " ", isBattle && turn === world.turns.at(-1) && this.linkToBattle(place, words)));
    return [
      el("p", {}, status, world.get("wasteland", place) && ". Wasteland", this.drawing && !place.at && ". It is not on the map"),
      forces.length > 0 && el("ul", { className: "plain" }, forces.map(([id, words]) => el("li", {}, this.link(world.nations[id]), " ", words))),
      this.list(world.facts(place)),
      this.addToPanel(place),
      this.list([["Borders", this.links(borders.filter((each) => !each.sea))], ["Seas", this.links(borders.filter((each) => each.sea))]]),
      story.length > 0 && [el("h4", {}, "History"), el("ul", { className: "plain" }, story)],
      owner && world.facts(owner).length > 0 && [el("h4", {}, `Known of ${owner.name}`), this.list(world.facts(owner))],
    ];
  }

  // To where the update tells of it, if this page has the update.
  linkToBattle(place, story) {
    const there = [...document.querySelectorAll("main > p")].filter((each) => each.textContent.startsWith(`${place.name}: `));
    const told = there.find((each) => each.textContent.includes(story)) ?? there[0];
    return told && button("How it was fought", () => {
      if (told.nextElementSibling?.matches("details")) told.nextElementSibling.open = true;
      told.tabIndex = -1;
      told.focus();
    }, { className: "link" });
  }
}

const explorer = document.getElementById("ground") &&
  new Explorer(new World(dataOf("ground"), dataOf("turns"), dataOf("known")), document.getElementById("explorer"));
