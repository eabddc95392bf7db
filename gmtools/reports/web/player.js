// A player's page: the briefing, the map and the orders, each under its own tab.

class PlayersPage {
  constructor(offered) {
    this.toast = el("p", { className: "toast", role: "status" });
    this.purse = el("span", { className: "purse" });
    this.tabs = [["briefing", "Briefing"], explorer && ["map", explorer.drawing ? "Map" : "Places"], offered && ["orders", "Orders"]].filter(Boolean)
      .map(([id, words]) => button(words, () => this.show(id), { value: id }));
    document.body.prepend(el("header", { className: "app" }, el("div", {},
      el("nav", { "aria-label": "Parts of this page" }, this.tabs), this.purse), this.toast));
    if (offered) this.compose(offered);
    this.show(this.draft?.lines.length ? "orders" : "briefing");
  }

  show(id) {
    for (const tab of this.tabs) {
      document.getElementById(tab.value).hidden = tab.value !== id;
      tab.setAttribute("aria-current", tab.value === id && "page");
    }
    scrollTo(0, 0);
  }

  announce(words) {
    this.toast.textContent = words;
    clearTimeout(this.fading);
    this.fading = setTimeout(() => this.toast.replaceChildren(), 4000);
  }

  compose(offered) {
    const draft = (this.draft = new Draft(offered));
    this.editor = new Editor(draft, (words) => this.announce(words));
    this.list = el("ol", { className: "lines" });
    this.summary = el("div");
    this.post = el("textarea", { readOnly: true, "aria-label": "Your post" });
    this.copy = button("Copy the post", () => this.copyPost(), { className: "main" });
    const sections = offered.sections.map((section) => {
      const choices = draft.choices.filter((choice) => choice.section === section);
      return choices.length > 0 && [el("h3", {}, section), this.menu(choices)];
    });
    document.getElementById("orders").append(el("div", { className: "app composer" },
      el("div", {}, el("h2", { tabIndex: -1 }, `Your orders for turn ${offered.turn}`), this.list, this.summary, this.post, el("div", { className: "buttons" }, this.copy)),
      el("div", {}, el("h2", {}, "Add an order"), explorer?.drawing && el("p", { className: "soft" }, "Or choose a place on the map."), sections)));
    if (explorer) explorer.addToPanel = (subject) => this.optionsAt(subject);
    draft.onChange = () => this.refresh();
    this.refresh();
  }

  // A fold for each kind of order, with a button for each way of giving it.
  menu(choices, name) {
    const grouped = (items, key) => [...items.reduce((map, item) => map.set(key(item), [...(map.get(key(item)) ?? []), item]), new Map())];
    const kinds = grouped(choices, (choice) => choice.title).map(([title, ofTheKind]) => {
      const ways = grouped(ofTheKind, (choice) => choice.label ?? choice.id).map(([, alike]) => {
        const [first] = alike, own = alike.find((choice) => choice.names.includes(name));
        const named = own ? name : alike.length > 1 ? "…" : undefined;
        const cost = !first.takesTheRest && (own || alike.length === 1) && new Line(own ?? first).cost;
        return button([outline(first, named), cost > 0 && el("small", {}, this.draft.money(cost))],
          () => this.editor.open(alike, own && name), { className: "choice" });
      });
      return ways.length === 1 ? ways : el("details", {}, el("summary", {}, capitalised(title), el("small", {}, ways.length)), ways);
    });
    return el("div", { className: "menu" }, kinds);
  }

  optionsAt(subject) {
    const { world } = explorer, { name } = subject, owner = !subject.isNation && world.owner(subject);
    if (!world.isLatest) return el("p", { className: "soft" }, "Go to the last turn to give orders here.");
    const isHere = (choice) => (Boolean(choice.ofNations) === Boolean(subject.isNation) && choice.names.includes(name)) || (!subject.isNation && choice.places.includes(name));
    const isAnywhere = (choice) => choice.price && !choice.names.length && !choice.places.length;
    const isHome = subject === world.reader || (owner === world.reader && world.get("capital", subject));
    const choices = this.draft.choices.filter((choice) => isHere(choice) || (isHome && isAnywhere(choice)));
    const closed = subject.isNation ? [] : this.draft.offered.closed.filter(([title, place]) => place === name && !choices.some((choice) => choice.title === title));
    return el("div", { className: "app" }, el("h4", {}, "What you can do"),
      choices.length ? this.menu(choices, name) : el("p", { className: "soft" }, "Nothing here, in this turn."),
      owner && owner !== world.reader && button(`Dealings with ${owner.name}`, () => explorer.choose(owner), { className: "choice" }),
      closed.length > 0 && el("details", {}, el("summary", {}, "Not open to you here"),
        closed.map(([title, , reason]) => el("p", {}, el("b", {}, `${capitalised(title)}: `), `${reason}.`))));
  }

  refresh() {
    const { draft } = this, { lines, spent } = draft, { funds } = draft.offered, problems = draft.problems();
    const left = lines.some((line) => line.choice.takesTheRest) ? 0 : rounded(funds - spent);
    this.tabs.at(-1).textContent = lines.length ? `Orders (${lines.length})` : "Orders";
    this.purse.textContent = funds || spent ? `${draft.money(left)} left` : "";
    this.list.replaceChildren(...lines.map((line, n) => this.row(line, n, problems.get(line))));
    this.summary.replaceChildren(el("div", {},
      el("p", { className: "soft" }, lines.length ? "They are paid for in this sequence." : "You have none yet, so the post is a pass."),
      (funds || spent) > 0 && el("p", {}, "You spend ", el("b", {}, draft.money(rounded(funds - left))), ` of ${draft.money(funds)}.`),
      problems.size > 0 && el("p", { className: "problem" }, "Mend the orders that are marked, and then you can copy the post."),
      lines.some((line) => line.secret) && el("p", { className: "warning" }, el("b", {}, "This post has secret orders. "), "Send it to the GM in private, and not in the thread.")));
    Object.assign(this.post, { value: draft.post, rows: Math.max(lines.length, 1) + 3, hidden: problems.size > 0 });
    this.copy.disabled = problems.size > 0;
  }

  row(line, n, problem) {
    const { draft } = this, { lines } = draft, { choice } = line;
    // The list is made anew, so the focus has to be put back.
    const control = (words, label, act, to, more) => button(words, () => {
      draft.set(act([...lines]));
      const row = this.list.children[Math.min(to, draft.lines.length - 1)];
      (row?.querySelector(`[name="${label}"]:enabled`) ?? row?.querySelector("button") ?? this.list.previousSibling).focus();
    }, { name: label, "aria-label": `${label}: ${line.words}`, title: label, ...more });
    const move = (to) => (all) => { all.splice(to, 0, ...all.splice(n, 1)); return all; };
    const notes = [choice.takesTheRest ? "the rest" : line.cost > 0 && draft.money(line.cost), draft.odds(line), line.repeats && "every turn", choice.isOwnWords && "not checked"];
    return el("li", {},
      button([capitalised(line.words), el("small", {}, notes.filter(Boolean).join(" · "))], () => this.editor.change(line), { className: "words", title: "Change it" }),
      problem && el("p", { className: "problem" }, problem),
      el("div", { className: "controls" },
        choice.secrecy && control(line.secret ? "✓ Secret" : "Secret", "Secret", () => draft.with(line.with({ secret: !line.secret }), line), n,
          { "aria-pressed": line.secret, disabled: choice.secrecy === "always" }),
        control("↑", "Earlier", move(n - 1), n - 1, { disabled: n === 0 }),
        control("↓", "Later", move(n + 1), n + 1, { disabled: n === lines.length - 1 }),
        control("×", "Remove", (all) => all.filter((each) => each !== line), n)));
  }

  async copyPost() {
    try {
      await navigator.clipboard.writeText(this.post.value);
    } catch { // A file on a phone may be denied the clipboard.
      this.post.select();
      if (!document.execCommand("copy")) return this.announce("The post is selected. Copy it as you would any text.");
    }
    this.announce("Copied. Paste it where you send your orders.");
  }
}

const playersPage = new PlayersPage(dataOf("offered"));
