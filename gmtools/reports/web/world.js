// The data that ground.py and turns.py write, and the questions that the map asks of it.

// Makes an element. Its children may be strings, which stay text whatever is in them.
function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name in element) element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const button = (words, onclick, properties = {}) => el("button", { type: "button", onclick, ...properties }, words);
const dataOf = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

class World {
  constructor(ground, history, own) {
    this.ground = ground;
    this.places = ground.places.map((place, id) => ({ ...place, id, rings: [], area: 0 }));
    this.nations = history.nations.map((nation, id) => ({ ...nation, id, isNation: true }));
    this.layers = [...history.layers, ...own.layers].map((layer, id) => ({ ...layer, id }));
    this.turns = history.turns.reverse();
    this.reader = this.nations[own.nation];
    this.own = own.changes;
    this.goTo(this.turns.length - 1);
    if (ground.lines) this.trace();
  }

  goTo(position) {
    const tables = new Map();
    const apply = (changes) => {
      for (const [name, values] of Object.entries(changes)) {
        if (!tables.has(name)) tables.set(name, []);
        for (const id in values) tables.get(name)[id] = values[id] ?? undefined;
      }
    };
    this.turns.slice(position).reverse().forEach((turn) => apply(turn.changes));
    this.isLatest = position === this.turns.length - 1;
    if (this.isLatest) apply(this.own);
    Object.assign(this, { tables, position, turn: this.turns[position] });
  }

  get(table, subject) { return subject && this.tables.get(table)?.[subject.id]; }
  owner(place) { return this.nations[this.get("owner", place)]; }
  land(nation) { return this.places.filter((place) => this.owner(place) === nation); }
  borders(place) { return place.borders.map((id) => this.places[id]); }
  atWar(one, other) { return Boolean(one && other && this.get("enemies", one)?.includes(other.id)); }

  // Each title and value that is known of a place or of a nation.
  facts(subject) {
    const kind = subject.isNation ? "nation:" : "place:";
    const found = [...this.tables].filter(([name, values]) => name.startsWith(kind) && values[subject.id]);
    return found.map(([name, values]) => [name.slice(kind.length), values[subject.id]]);
  }

  // The place's own value, or else its owner's.
  lookUp(prefix, name, place) {
    return this.get(`${prefix}place:${name}`, place) ?? this.get(`${prefix}nation:${name}`, this.owner(place));
  }

  // Undefined if it did not change hands in this turn, and null if it was neutral.
  formerOwner(place) {
    const first = this.turn.handovers.find(([id]) => id === place.id);
    const former = first && (this.nations[first[1]] ?? null);
    return former === (this.owner(place) ?? null) ? undefined : former;
  }

  // Each battle and change of owner so far, the latest first.
  story(place) {
    const name = (id) => this.nations[id]?.name;
    const change = ([, from, to]) =>
      !name(to) ? `Lost by ${name(from)}.` : `To ${name(to)}${name(from) ? `, from ${name(from)}` : ""}.`;
    const here = ([id]) => id === place.id;
    return this.turns.slice(0, this.position + 1).reverse().flatMap((turn) => [
      ...turn.battles.filter(here).map(([, , words]) => ({ turn, words, isBattle: true })),
      ...turn.handovers.filter(here).map((each) => ({ turn, words: change(each) })),
    ]);
  }

  search(text) {
    const wanted = folded(text);
    const rank = (each) => Math.min(...[each.name, ...each.aliases].map(folded).map((name, n) =>
      (name === wanted ? 0 : name.startsWith(wanted) ? 2 : name.includes(wanted) ? 4 : 9) + (n ? 1 : 0)));
    const ranked = [...this.places, ...this.nations].map((each) => [rank(each), each]);
    return wanted ? ranked.filter(([n]) => n < 9).sort((a, b) => a[0] - b[0]).map(([, each]) => each) : [];
  }

  // Joins the lines into each place's rings. A point is [up, across], as Leaflet has it.
  trace() {
    const { lines, labels, whole, frame } = this.ground;
    const width = whole[2], middle = (frame[0] + frame[2]) / 2;
    const crosses = frame[0] < 0 || frame[2] > width; // The game spans the edge of the world.
    const inView = (points) => {
      const shift = crosses ? Math.round((middle - points[0][1]) / width) * width : 0;
      return shift ? points.map(([y, x]) => [y, x + shift]) : points;
    };
    this.unused = { rings: [], area: 0 }; // The land that the game leaves out.
    const parts = new Map(labels.map(([label, id, sea, at]) =>
      [label, { place: this.places[id] ?? (sea ? undefined : this.unused), at, starts: new Map() }]));
    this.lines = lines.map(([left, right, ...steps]) => {
      const points = [];
      for (let n = 0, x = 0, y = 0; n < steps.length; n += 2) points.push([(y -= steps[n + 1] / 2), (x += steps[n] / 2)]);
      for (const [label, run] of [[left, points], [right, [...points].reverse()]]) {
        const starts = parts.get(label)?.starts, key = String(run[0]);
        starts?.set(key, [...(starts.get(key) ?? []), run]);
      }
      return { points: inView(points), sides: [parts.get(left)?.place, parts.get(right)?.place] };
    });
    for (const { place, at, starts } of parts.values()) {
      if (!place) continue;
      const rings = [];
      for (const runs of starts.values()) {
        while (runs.length) {
          let ring = runs.pop();
          for (let next; (next = starts.get(String(ring.at(-1)))?.pop()); ) ring = ring.concat(next);
          rings.push(inView(ring));
        }
      }
      const twice = (ring) => ring.reduce((sum, [y, x], n) => sum + x * ring.at(n - 1)[0] - y * ring.at(n - 1)[1], 0);
      const area = Math.abs(rings.reduce((sum, ring) => sum + twice(ring), 0)) / 2;
      if (area >= place.area) place.at = inView([[-at[1], at[0]]])[0];
      place.rings.push(...rings);
      place.area += area;
    }
  }
}
