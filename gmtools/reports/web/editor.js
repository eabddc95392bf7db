// The dialog in which one order is made or changed: its subject, its amounts, its cost and its odds.

// A choice's words, with its simplest amounts. Without a name it has a gap for one.
function outline(choice, name) {
  const line = new Line(choice, name ?? (choice.names.length === 1 ? choice.names[0] : "…"));
  return capitalised(choice.label ? line.named(choice.label) : line.words);
}

class Editor {
  constructor(draft, announce) {
    Object.assign(this, { draft, announce });
    this.dialog = el("dialog", { className: "app editor", "aria-labelledby": "editing" });
    this.dialog.addEventListener("click", (click) => click.target === this.dialog && this.dialog.close());
    document.body.append(this.dialog);
  }

  // `choices` are alike but for their names. With a `name`, there is no other to pick.
  open(choices, name) {
    this.names = name ? [name] : [...new Set(choices.flatMap((choice) => choice.names))].sort((a, b) => a.localeCompare(b, "en"));
    this.choices = choices;
    this.pick(this.names[0]);
    this.dialog.showModal();
  }

  change(line) {
    Object.assign(this, { names: [line.name], old: line, line: line.with({}) });
    this.build();
    this.dialog.showModal();
  }

  // An order that is in the draft already is changed, and not given twice.
  pick(name) {
    const { draft } = this, fresh = new Line(this.choices.find((choice) => !name || choice.names.includes(name)), name);
    this.old = draft.lines.find((line) => line.isLike(fresh));
    this.line = this.old?.with({}) ?? fresh;
    if (!this.old && draft.objection(fresh)) { // It starts with what the other orders leave.
      const wanted = fresh.values;
      fresh.values = fresh.choice.dials.map((dial) => dial.least);
      wanted.forEach((value, n) => { fresh.values[n] = Math.min(value, draft.most(fresh, null, n)); });
    }
    this.build();
  }

  build() {
    const { line } = this, { choice } = line;
    const set = (changes) => { this.line = this.line.with(changes); this.update(); };
    const tick = (key, words, more) => el("label", { className: "tick" },
      el("input", { type: "checkbox", checked: line[key], onchange: (event) => set({ [key]: event.target.checked }), ...more }), words);
    const subject = this.names.length > 1 && el("label", { className: "field" }, choice.ofNations ? "Nation" : "Place",
      el("select", { onchange: (event) => { this.pick(event.target.value); this.dialog.querySelector("select").focus(); } },
        this.names.map((name) => el("option", { value: name, selected: name === line.name }, name))));
    const typed = choice.typed && el("label", { className: "field" }, choice.isOwnWords ? "Order" : "Words",
      el("input", { value: line.typed, maxLength: choice.isOwnWords ? 500 : 60, placeholder: choice.isOwnWords ? "" : choice.typed,
        oninput: (event) => set({ typed: event.target.value.replace(/\s+/g, " ").trim() }) }));
    this.dials = choice.dials.map((dial, n) => this.dial(dial, n));
    this.words = el("p", { className: "wording" });
    this.outcome = el("div", { role: "status" });
    this.submit = el("button", { className: "main" }, this.old ? "Save" : "Add to my orders");
    this.dialog.replaceChildren(el("form", { method: "dialog", noValidate: true, onsubmit: () => this.finish() },
      el("h2", { id: "editing" }, capitalised(choice.title)), this.words, subject, typed, this.dials.map((dial) => dial.row),
      choice.secrecy && tick("secret", "Secret", { disabled: choice.secrecy === "always" }),
      choice.repeats && tick("repeats", "Repeat every turn"),
      [choice.odds?.note, choice.note].map((note) => note && el("p", { className: "soft" }, note)),
      el("div", { className: "foot" }, this.outcome, el("div", { className: "buttons" }, this.submit, button("Cancel", () => this.dialog.close())))));
    this.update();
  }

  dial(dial, n) {
    const set = (value) => { this.line = this.line.with({ values: this.line.values.map((old, k) => (k === n ? value : old)) }); this.update(); };
    const input = el("input", { type: "number", id: `dial-${n}`, inputMode: "decimal", min: dial.least, step: dial.step, value: this.line.values[n],
      oninput: () => set(input.valueAsNumber) });
    const turn = (to) => () => set((input.value = Math.max(dial.least, Math.min(rounded(to(input.valueAsNumber || 0)), Number(input.max)))));
    const all = button("", turn(() => Infinity), { className: "all" });
    const row = dial.most > dial.least && el("div", { className: "dial" }, el("label", { htmlFor: input.id }, dial.label),
      el("span", {}, button("−", turn((value) => value - dial.step), { "aria-label": `Less: ${dial.label}` }), input,
        button("+", turn((value) => value + dial.step), { "aria-label": `More: ${dial.label}` }), all));
    return { row, input, all };
  }

  update() {
    const { draft, line, old } = this, problem = draft.objection(line, old), lines = draft.with(line, old);
    this.dials.forEach(({ input, all }, n) => {
      input.max = draft.most(line, old, n);
      all.textContent = `Max ${figure(Number(input.max))}`;
      all.hidden = input.max >= 100000;
    });
    const left = draft.offered.funds - lines.reduce((sum, each) => sum + each.cost, 0), odds = !line.flaw && draft.odds(line, lines);
    const added = lines.filter((each) => each !== line && !draft.lines.includes(each));
    this.words.textContent = line.values.some(Number.isNaN) ? "…" : capitalised(line.words);
    this.outcome.replaceChildren(el("div", {},
      odds && el("p", {}, el("b", {}, odds)),
      !problem && line.cost > 0 && !line.choice.takesTheRest && el("p", {}, "Costs ", el("b", {}, draft.money(line.cost)), `, which leaves ${draft.money(rounded(left))}.`),
      added.map((each) => el("p", {}, "This also adds: ", el("b", {}, each.words))),
      problem && el("p", { className: "problem" }, problem)));
    this.submit.disabled = Boolean(problem);
  }

  finish() {
    this.draft.set(this.draft.with(this.line, this.old));
    this.announce(`${this.old ? "Changed" : "Added"}: ${this.line.words}`);
  }
}
