// A player's orders so far. It words and adds up the choices that gmtools/composer writes.

const NAME = "\ue000", NUMBER = "\ue001";
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const rounded = (number) => Math.round(number * 1e6) / 1e6;
const figure = (number) => number.toLocaleString("en", { maximumFractionDigits: 2 });

class Line {
  constructor(choice, name = "", more = {}) {
    Object.assign(this, { choice, name, values: choice.dials.map((dial) => dial.start), typed: "", secret: choice.secrecy === "always", repeats: false }, more);
  }

  with(changes) { return new Line(this.choice, this.name, { ...this, ...changes }); }
  named(text) { return text.split(NAME).join(this.name); }
  isLike(other) { return other.choice === this.choice && other.name === this.name && !this.choice.isOwnWords; }

  get words() {
    const { words, dials, typed } = this.choice;
    const said = (n) => dials[n].forms[this.values[n] === 0 ? 0 : this.values[n] === 1 ? 1 : 2].replace(NUMBER, this.values[n]);
    const pieces = words.filter((piece) => typeof piece === "string" || said(piece));
    const text = pieces.map((piece, n) => (typeof piece === "string" ? piece : (typeof pieces[n - 1] === "number" ? ", " : "") + said(piece))).join("");
    return this.named(typed && this.typed ? text.replace(typed, () => this.typed) : text);
  }

  get cost() {
    const { price, dials } = this.choice;
    if (price?.table.length) return price.table[Math.round((this.values[0] - dials[0].least) / dials[0].step)];
    return price ? rounded(price.base + price.each * (this.values[price.dial] ?? 0)) : 0;
  }

  // Lists of other orders' words. One order of each list must be given too.
  get needs() { return [...this.choice.needs.map((words) => [words]), ...(this.choice.ways ? [this.choice.ways[this.name]] : [])]; }
  get uses() { return this.choice.uses.map((use) => [this.named(use.what), use.each * (use.dial === null ? 1 : this.values[use.dial]), use.has]); }
  get sides() { return Object.entries(this.choice.sides).map(([matter, side]) => [this.named(matter), this.named(side) || this.words]); }

  // What is wrong with it, whatever the other orders are.
  get flaw() {
    const { dials, supportFrom, typed, isOwnWords } = this.choice;
    const wrong = dials.find((dial, n) => !(this.values[n] >= dial.least && this.values[n] <= dial.most) || !Number.isInteger(rounded((this.values[n] - dial.least) / dial.step)));
    if (wrong) return `${wrong.label}: choose from ${figure(wrong.least)} to ${figure(wrong.most)}${wrong.step === 1 ? "" : `, in steps of ${figure(wrong.step)}`}.`;
    if (dials.length && !this.values.slice(0, supportFrom).some(Boolean)) return supportFrom < dials.length ? "Its support cannot go alone." : "Choose what to send.";
    if (typed && !this.typed) return "Fill in the words.";
    if (typed && !isOwnWords && !/^[\p{L}\p{M}\d' -]+$/u.test(this.typed)) return "Use only letters, digits and spaces.";
  }
}

class Draft {
  constructor(offered) {
    const ownWords = { section: offered.sections.at(-1), title: "in your own words", label: "an order in your own words", words: ["…"], typed: "…", secrecy: "optional", isOwnWords: true,
      note: "For a condition, a tactic or a note to the GM. This page cannot check it, or count its cost." };
    this.choices = [...offered.choices, ownWords].map((choice) =>
      ({ places: [], dials: [], uses: [], sides: {}, needs: [], ...choice, names: offered.names[choice.names ?? 0] }));
    for (const choice of this.choices) choice.id = JSON.stringify([choice.words, choice.dials.map((dial) => dial.forms[2])]);
    this.supplied = new Set(this.choices.flatMap((choice) => choice.uses.filter((use) => use.each < 0).map((use) => use.what)));
    Object.assign(this, { offered, lines: [], onChange: () => {} });
    this.place = `gmtools ${JSON.stringify([offered.game, offered.nation, offered.turn])}`;
    this.load();
  }

  money(amount) { return this.offered.money.replace(NUMBER, figure(amount)); }
  get spent() { return rounded(this.lines.reduce((sum, line) => sum + line.cost, 0)); }

  // Some browsers keep no storage for a file, but all keep a tab's history through a reload.
  save() {
    const saved = this.lines.map((line) => ({ ...line, choice: line.choice.id, said: line.words }));
    try { localStorage.setItem(this.place, JSON.stringify(saved)); } catch { history.replaceState({ [this.place]: saved }, ""); }
  }

  // If the GM has sent the page anew, an order that it no longer offers is kept as plain words.
  load() {
    let saved = history.state?.[this.place];
    try { saved ??= JSON.parse(localStorage.getItem(this.place)); } catch { /* There is no storage. */ }
    this.lines = (Array.isArray(saved) ? saved : []).map(({ choice: id, said, ...kept }) => {
      const choice = this.choices.find((each) => each.id === id && (!kept.name || each.names.includes(kept.name)));
      return choice ? new Line(choice, kept.name, kept) : new Line(this.choices.at(-1), "", { typed: said, secret: kept.secret });
    });
  }

  set(lines) {
    this.lines = lines.sort((a, b) => Boolean(b.choice.goesFirst) - Boolean(a.choice.goesFirst));
    this.save();
    this.onChange();
  }

  // The orders with this one in the place of `old`, or at the end after those that it needs.
  with(line, old) {
    if (old) return this.lines.map((each) => (each === old ? line : each));
    const lines = [...this.lines];
    for (const options of line.needs.filter((each) => !lines.some((given) => each.includes(given.words)))) {
      const found = options.map((words) => this.worded(words)).filter(Boolean);
      lines.push(...[found.find((each) => !this.problems([...lines, each]).has(each)) ?? found[0]].filter(Boolean));
    }
    return [...lines, line];
  }

  worded(words) {
    this.plain ??= new Map(this.choices.filter((choice) => !choice.dials.length).flatMap((choice) =>
      choice.names.map((name) => new Line(choice, name))).map((line) => [line.words, line]));
    return this.plain.get(words)?.with({});
  }

  // What stands in the way of each order, given those before it.
  problems(lines = this.lines) {
    const found = new Map(), taken = new Map(), sides = new Map(), all = new Set(lines.map((line) => line.words));
    const take = (what, amount) => taken.set(what, rounded((taken.get(what) ?? 0) + amount));
    for (const line of lines) for (const [what, amount] of line.uses) take(what, Math.min(amount, 0));
    let left = this.offered.funds;
    for (const line of [...lines].sort((a, b) => Boolean(a.choice.takesTheRest) - Boolean(b.choice.takesTheRest))) {
      const note = (problem) => problem && !found.has(line) && found.set(line, problem);
      note(line.flaw);
      const bars = (one, other) => one.choice.bars?.includes(other.choice.section);
      const barring = lines.find((other) => other !== line && (bars(other, line) || bars(line, other)));
      note(barring && `It cannot go with “${barring.words}”.`);
      for (const options of line.needs) note(!options.some((words) => all.has(words)) && `It needs the order “${options[0]}”.`);
      for (const [matter, side] of line.sides) {
        if (!sides.has(matter)) sides.set(matter, [side, line]);
        note(sides.get(matter)[0] !== side && `It cannot go with “${sides.get(matter)[1].words}”.`);
      }
      note(line.cost > Math.max(left, 0) && `It takes ${this.money(line.cost)}, and you have ${this.money(Math.max(left, 0))} left.`);
      left = rounded(left - line.cost);
      for (const [what, amount, has] of line.uses.filter(([, amount]) => amount > 0)) {
        const free = Math.max(has - taken.get(what), 0);
        const more = this.supplied.has(what) ? " Add an order to build more first." : "";
        note(amount > free && `${capitalised(what)}: it takes ${figure(amount)}, and you have ${figure(free)} left.${more}`);
        take(what, amount);
      }
    }
    return found;
  }

  // Why this line could not be added: a problem of its own, or one that it would give another.
  objection(line, old) {
    const before = this.problems(), after = this.problems(this.with(line, old));
    const [other, problem] = [...after].find(([each]) => !before.has(each)) ?? [];
    return after.get(line) ?? (other && `It would spoil “${other.words}”. ${problem}`);
  }

  // The highest that a dial can go, with the line's other dials as they are.
  most(line, old, n) {
    const { least, most, step } = line.choice.dials[n], at = (steps) => rounded(least + steps * step);
    let low = 0, high = Math.floor(rounded((most - least) / step));
    while (low < high) {
      const middle = Math.ceil((low + high) / 2), values = line.values.map((value, k) => (k === n ? at(middle) : value));
      if (this.objection(line.with({ values, typed: line.typed || line.choice.typed }), old)) high = middle - 1;
      else low = middle;
    }
    return at(low);
  }

  odds(line, lines = this.lines) {
    const { odds } = line.choice;
    if (!odds) return "";
    const together = lines.filter((each) => each === line || (odds.key && each.choice.odds && each.named(each.choice.odds.key) === line.named(odds.key)));
    const sum = together.reduce((total, each) => each.choice.odds.weights.reduce((more, weight, n) => more + weight * each.values[n], total), 0);
    const words = odds.steps.filter(([from]) => sum + 1e-9 >= from).at(-1)?.[1] ?? "";
    return odds.against ? `${words}, at ${figure(sum / odds.against)} to 1` : words;
  }

  get post() {
    const written = this.lines.map((line) => `- ${line.secret ? "SECRET: " : ""}${line.repeats ? "every turn: " : ""}${line.words}`);
    return [this.offered.heading, "", ...(written.length ? written : ["pass"])].join("\n");
  }
}
