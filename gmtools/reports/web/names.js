// Writes the names and marks on a Drawing. What comes first has the first claim to room.

class Names {
  constructor(drawing) {
    this.drawing = drawing;
    this.group = L.layerGroup().addTo(drawing.map);
    this.ruler = document.createElement("canvas").getContext("2d");
    this.ruler.font = "600 12px system-ui, sans-serif";
  }

  write() {
    const { drawing } = this, { map, world } = drawing;
    if (!drawing.isShown) return;
    this.group.clearLayers();
    this.taken = [];
    const view = map.getBounds(), room = (place) => place.area ** 0.5 * 2 ** map.getZoom();
    const places = drawing.drawn.filter((place) => view.contains(place.at)).sort((a, b) => b.area - a.area);
    const isClose = drawing.usualSize * 2 ** map.getZoom() > 34;
    const battles = new Set(world.turn.battles.map(([id]) => id));
    const [blast, side] = isClose ? ["battle", 20] : ["battle small", 12];
    for (const place of places.filter((each) => battles.has(each.id))) this.mark(place, blast, "✸", [side, side]);
    if (places.includes(drawing.chosen)) this.namePlace(drawing.chosen, true);
    if (!isClose) this.nameNations(places);
    for (const place of places.filter((each) => world.get("fleets", each))) this.markFleets(place, room(place) > 70);
    const others = places.filter((place) => place !== drawing.chosen);
    for (const place of others.filter((each) => !each.sea && (isClose || room(each) > 55))) this.namePlace(place, isClose);
    for (const place of others.filter((each) => each.sea && room(each) > 80)) this.namePlace(place, false);
  }

  nameNations(places) {
    const { drawing } = this, { world, layer } = drawing, homes = new Map();
    for (const place of places) {
      const owner = world.owner(place);
      if (owner && (!homes.has(owner) || world.get("capital", place))) homes.set(owner, place);
    }
    const size = (nation) => (nation === world.reader ? Infinity : world.land(nation).length);
    for (const [nation, home] of [...homes].sort((a, b) => size(b[0]) - size(a[0]))) {
      const isOwn = layer && world.get(`shade of place:${layer.id}`, home) !== undefined;
      this.text(home, "nation", [nation.name, layer && !isOwn && drawing.caption(home)]);
    }
  }

  namePlace(place, inFull) {
    const { drawing } = this, name = (drawing.world.get("capital", place) ? "★ " : "") + place.name;
    const caption = !place.sea && (inFull || drawing.layer) && drawing.caption(place);
    const kind = place.sea ? "sea" : "land";
    if (!(caption && caption !== place.name && this.text(place, kind, [name, caption]))) this.text(place, kind, [name]);
  }

  markFleets(place, inFull) {
    const { world } = this.drawing, fleets = world.get("fleets", place);
    const nations = [...new Set(fleets.map(([id]) => world.nations[id]))].slice(0, inFull ? 4 : 1);
    const flags = nations.map((nation) => el("i", { style: `background: ${nation.colour}` }));
    this.mark(place, "fleet", flags, [14 * nations.length + 2, 12]);
  }

  mark(place, kind, content, size) {
    const spot = this.findRoom(place, size) ?? [0, 0];
    this.put(place, el("div", { className: `mark ${kind}` }, content), size, spot, true);
  }

  text(place, kind, lines) {
    lines = lines.filter(Boolean).map((line) => (line.length > 28 ? `${line.slice(0, 27)}…` : line));
    const widest = Math.max(...lines.map((line, n) => this.ruler.measureText(line).width * (n ? 0.88 : kind === "nation" ? 1.1 : 1)));
    const size = [widest + 4, 13 * lines.length + 1], spot = this.findRoom(place, size);
    if (spot) this.put(place, el("div", { className: `name ${kind}` }, lines.map((line) => el("div", {}, line))), size, spot, false);
    return spot;
  }

  // How far from the place's middle a box of this size can go, if anywhere near.
  findRoom(place, [width, height]) {
    const { map } = this.drawing, at = map.latLngToContainerPoint(place.at), edge = map.getSize();
    const inward = Math.max(width / 2 - at.x, 0) + Math.min(edge.x - width / 2 - at.x, 0);
    for (const down of [0, height / 2 + 10, -height / 2 - 10]) {
      const middle = at.add([inward, down]);
      const box = L.bounds(middle.subtract([width / 2, height / 2]), middle.add([width / 2, height / 2]));
      if (!this.taken.some((other) => other.overlaps(box))) return this.taken.push(box) && [inward, down];
    }
  }

  put(place, html, size, [across, down], interactive) {
    const icon = L.divIcon({ html, className: "", iconSize: size, iconAnchor: [size[0] / 2 - across, size[1] / 2 - down] });
    L.marker(place.at, { icon, interactive, keyboard: false }).on("click", () => this.drawing.choose(place)).addTo(this.group);
  }
}
