// Draws a World with Leaflet: the colours, the lines, the arrows, and the names that have room.

const SEA = "#c8deec", NEUTRAL = "#eeeade", UNUSED = "#cdcfce", INK = "#26262c", ALARM = "#b3121b";
const HATCHING = {
  rising: "M-2 2l4-4M0 8l8-8M6 10l4-4",
  dots: "M2 2h.1M6 6h.1",
  level: "M0 4h8",
  falling: "M-2 6l4 4M0 0l8 8M6-2l4 4",
  upright: "M4 0v8",
  mesh: "M0 0l8 8M0 8l8-8",
};

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const DEFINITIONS = svg("defs", {}, svg("marker",
  { id: "head", viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 4.5, markerHeight: 4.5, orient: "auto" },
  svg("path", { d: "M0 0L10 5L0 10L2.5 5z", fill: INK, stroke: "#fff", "stroke-width": 0.7 })));
document.body.append(svg("svg", { width: 0, height: 0, "aria-hidden": true, style: "position: absolute" }, DEFINITIONS));

// A fill of one colour, with a pattern of another on it.
function hatched(colour, ink, pattern, width) {
  const id = `${colour}${ink}${pattern}${width}`.replace(/\W/g, "");
  if (!document.getElementById(id)) {
    DEFINITIONS.append(svg("pattern", { id, width: 8, height: 8, patternUnits: "userSpaceOnUse" },
      svg("rect", { width: 8, height: 8, fill: colour }),
      svg("path", { d: HATCHING[pattern], stroke: ink, "stroke-width": width, "stroke-linecap": "round" })));
  }
  return `url(#${id})`;
}

function shadeOf(layer, shade) {
  const colour = layer.key[shade][0], patterns = Object.keys(HATCHING);
  const pattern = patterns[(shade - 1) % patterns.length];
  return layer.patterns && pattern ? hatched(colour, "#00000050", pattern, pattern === "dots" ? 2.4 : 1) : colour;
}

const swatch = (fill) =>
  svg("svg", { class: "swatch", width: 16, height: 16, "aria-hidden": true }, svg("rect", { width: 16, height: 16, fill }));

class Drawing {
  constructor(world, frame, choose) {
    Object.assign(this, { world, choose, layer: null, chosen: null });
    const [left, top, right, bottom] = world.ground.frame;
    this.bounds = L.latLngBounds([-bottom, left], [-top, right]);
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const map = (this.map = L.map(frame, {
      crs: L.CRS.Simple, minZoom: -8, maxZoom: 3, zoomSnap: 0, wheelPxPerZoomLevel: 40,
      attributionControl: false, maxBounds: this.bounds.pad(0.2), maxBoundsViscosity: 1,
      scrollWheelZoom: false, zoomAnimation: !isCalm, inertia: !isCalm,
    }));
    // Until the map is chosen, the wheel scrolls the page past it.
    frame.addEventListener("focus", () => map.scrollWheelZoom.enable());
    frame.addEventListener("blur", () => map.scrollWheelZoom.disable());
    frame.addEventListener("keydown", (press) => {
      if (press.key === "Enter" && press.target === frame) choose(this.nearest(map.getCenter(), this.drawn));
    });
    [this.under, this.over] = [["colours", 300], ["lines", 420]].map(([pane, zIndex]) => {
      map.createPane(pane).style.zIndex = zIndex;
      return L.svg({ pane, padding: 0.5 });
    });
    map.getPane("mapPane").setAttribute("aria-hidden", true);
    this.drawn = world.places.filter((place) => place.rings.length);
    const sizes = this.drawn.filter((place) => !place.sea).map((place) => place.area ** 0.5).sort((a, b) => a - b);
    this.usualSize = sizes[sizes.length >> 1];
    this.drawGround();
    this.arrows = L.layerGroup().addTo(map);
    this.names = new Names(this);
    map.on("moveend", () => this.names.write());
    new ResizeObserver(() => this.resize()).observe(frame);
  }

  // The map may start out hidden, so its first view waits until it has a size.
  resize() {
    const { map, world } = this, frame = map.getContainer();
    if (!frame.clientWidth) return;
    map.invalidateSize();
    const spans = this.bounds.getEast() - this.bounds.getWest(), rises = this.bounds.getNorth() - this.bounds.getSouth();
    map.options.minZoom = Math.log2(Math.min(frame.clientWidth / spans, frame.clientHeight / rises));
    if (this.isShown) return;
    const own = world.reader ? world.land(world.reader) : [];
    const home = own.find((place) => world.get("capital", place));
    const near = new Set(home ? [home] : own); // It grows into all that is joined to the capital.
    for (const place of near) world.borders(place).forEach((each) => own.includes(each) && near.add(each));
    this.frame(near.size ? [...near] : world.places.filter((place) => world.owner(place)), false);
    this.isShown = true;
    this.paint();
  }

  drawGround() {
    const { map, world } = this, { picture, whole } = world.ground;
    const line = (lines, color, weight, more) => L.polyline(lines.map((each) => each.points),
      { renderer: this.over, interactive: false, color, weight, ...more }).addTo(map);
    const area = (place, more) => L.polygon(place.rings, { renderer: this.under, stroke: false, fillOpacity: 1, smoothFactor: 0.6, ...more });
    area(world.unused, { fillColor: UNUSED, interactive: false }).addTo(map);
    this.shapes = [];
    const add = (place, shape) => {
      shape.on("click", () => this.choose(place)).addTo(map);
      if (matchMedia("(hover: hover)").matches) shape.bindTooltip(() => this.hint(place), { sticky: true, direction: "top" });
      this.shapes.push([place, shape]);
    };
    for (const place of this.drawn) add(place, area(place));
    if (picture) {
      L.imageOverlay(picture, [[-whole[3], 0], [0, whole[2]]]).addTo(map);
    } else {
      const shores = ({ sides }) => sides.filter((side) => side && !side.sea).length;
      const parting = world.lines.filter(({ sides }) => sides[0] !== sides[1]);
      line(parting.filter((each) => !shores(each) && each.sides.every(Boolean)), "#8aacc8", 0.8);
      line(parting.filter((each) => shores(each) === 1), "#546a7c", 0.7);
      const inland = parting.filter((each) => shores(each) === 2); // The one shows on dark land, the other on light.
      line(inland, "#fff", 1.6, { opacity: 0.35 });
      line(inland, INK, 0.6, { opacity: 0.55 });
    }
    this.frontiers = line([], INK, 1.3);
    this.fronts = line([], ALARM, 3.5, { dashArray: "1 5" });
    // An islet could hardly be seen or tapped.
    for (const place of this.drawn.filter((each) => !each.sea && each.area < this.usualSize ** 2 / 40)) {
      add(place, L.circleMarker(place.at, { renderer: this.over, radius: 3.5, color: INK, weight: 1, fillOpacity: 1 }));
    }
    this.outlines = [line([], "#fff", 6), line([], INK, 2.5)];
  }

  hint(place) {
    const owner = place.sea ? "" : this.world.owner(place)?.name ?? "Neutral";
    return el("div", {}, el("b", {}, place.name), [owner, this.layer && this.caption(place)].map((words) => words && el("div", {}, words)));
  }

  // What the colour of a place means, in words.
  caption(place) {
    const { world, layer } = this;
    if (!layer) return world.owner(place)?.name;
    const shade = world.lookUp("shade of ", layer.id, place);
    return layer.patterns ? layer.key[shade]?.[1] : world.lookUp("", layer.fact, place);
  }

  fill(place) {
    const { world, layer } = this, owner = world.owner(place), colour = owner?.colour ?? NEUTRAL;
    if (place.sea) return SEA;
    if (layer) {
      const shade = world.lookUp("shade of ", layer.id, place);
      return shade === undefined ? NEUTRAL : shadeOf(layer, shade);
    }
    const overlord = world.nations[world.get("overlord", owner)], former = world.formerOwner(place);
    if (world.get("wasteland", place)) return hatched(colour, "#343230", "mesh", 1.2);
    if (overlord) return hatched(colour, overlord.colour, "dots", 3);
    return former === undefined ? colour : hatched(colour, former?.colour ?? NEUTRAL, "rising", 1.8);
  }

  paint() {
    if (!this.isShown) return;
    const { world } = this;
    for (const [place, shape] of this.shapes) shape.setStyle({ fillColor: this.fill(place) });
    const inland = world.lines.filter(({ sides }) => sides.every((side) => side?.name && !side.sea));
    const where = (test) => inland.filter(({ sides }) => test(...sides.map((side) => world.owner(side)))).map((line) => line.points);
    this.frontiers.setLatLngs(where((one, other) => one !== other));
    this.fronts.setLatLngs(where((one, other) => world.atWar(one, other)));
    this.drawArrows();
    this.outline(this.chosen);
  }

  outline(subject) {
    this.chosen = subject;
    const inside = new Set(subject?.isNation ? this.world.land(subject) : subject ? [subject] : []);
    const edge = this.world.lines.filter(({ sides }) => inside.has(sides[0]) !== inside.has(sides[1]));
    for (const line of this.outlines) line.setLatLngs(edge.map((each) => each.points));
    if (this.isShown) this.names.write();
  }

  nearest(point, places) {
    const far = (place) => this.map.distance(point, place.at);
    return places.filter((place) => place.at).reduce((best, place) => (best && far(best) <= far(place) ? best : place), undefined);
  }

  // A battle's record does not say where the attack set out. An arrow starts at the attacker's
  // land next door, or else at its fleet there, or else, dashed, at its nearest land.
  origin(nation, place) {
    const { world } = this;
    const held = (each) => (world.formerOwner(each) === undefined ? world.owner(each) : world.formerOwner(each)) === nation;
    const sailed = (each) => world.get("fleets", each)?.some(([id]) => id === nation.id);
    const beside = world.borders(place), others = world.places.filter((each) => each !== place);
    const starts = [beside.filter(held), beside.filter(sailed), others.filter(held)];
    return starts.map((places) => this.nearest(place.at, places)).find(Boolean);
  }

  drawArrows() {
    const { world } = this, done = new Set();
    this.arrows.clearLayers();
    for (const [id, attackers] of world.turn.battles) {
      const place = world.places[id];
      for (const nation of attackers.map((each) => world.nations[each])) {
        const from = nation && place.at && this.origin(nation, place);
        if (!from || done.has(`${from.id} ${id}`)) continue;
        done.add(`${from.id} ${id}`);
        const dashArray = place.borders.includes(from.id) ? null : "6 7", weight = this.map.getSize().x < 500 ? 2 : 2.5;
        const [y, x] = from.at, dy = place.at[0] - y, dx = place.at[1] - x;
        const points = Array.from({ length: 33 }, (_, n) => 0.1 + n / 40).map((t) =>
          [y + dy * t + dx * t * (1 - t) * 0.5, x + dx * t - dy * t * (1 - t) * 0.5]);
        for (const style of [{ color: "#fff", weight: weight + 3, opacity: 0.8 }, { color: INK, weight, dashArray, className: "arrow" }]) {
          L.polyline(points, { renderer: this.over, smoothFactor: 0, noClip: true, ...style })
            .on("click", () => this.choose(place)).addTo(this.arrows);
        }
      }
    }
  }

  // Brings places into view. With none, it is the whole game.
  frame(places, animate = true) {
    const width = this.world.ground.whole[2];
    const points = places.filter((place) => place.at).flatMap((place) =>
      [place.at, ...place.rings.flat().filter(([, x]) => Math.abs(x - place.at[1]) < width / 4)]);
    const maxZoom = Math.max(Math.log2(90 / this.usualSize), this.map.options.minZoom);
    this.map.fitBounds(points.length ? points : this.bounds, { padding: [12, 12], maxZoom, animate });
  }
}
