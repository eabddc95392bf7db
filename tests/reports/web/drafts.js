// Run in a player's page. It makes drafts at random, from what the page lets a player add,
// until it has made so many and every kind of order has been in one.
({ seed, drafts, tries }) => {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const any = (items) => items[Math.floor(random() * items.length)];
  const { draft } = playersPage, choices = draft.choices.filter((choice) => !choice.isOwnWords);
  draft.onChange = draft.save = () => {};

  function tryToAdd(choice, about) {
    const name = choice.names.includes(about) && random() < 0.7 ? about : any(choice.names);
    const line = new Line(choice, name, { typed: choice.typed ? "Red Star" : "" });
    line.secret ||= Boolean(choice.secrecy) && random() < 0.3;
    line.values = choice.dials.map((dial) => dial.least);
    choice.dials.forEach(({ least, step }, k) => {
      const most = draft.most(line, null, k);
      line.values[k] = any([least, Math.min(least + step, most), Math.min(least + step, most), most]);
    });
    if (draft.lines.some((each) => each.isLike(line)) || draft.objection(line)) return;
    draft.set(draft.with(line));
    missing.delete(choice.title);
  }

  draft.lines = [];
  const isOpen = (choice) => !draft.objection(new Line(choice, choice.names[0], { typed: choice.typed }));
  const missing = new Set(choices.filter(isOpen).map((choice) => choice.title)), titles = [...missing], made = [];
  const ofKind = (title) => choices.filter((choice) => choice.title === title);
  while (made.length < drafts || (missing.size && made.length < 20)) {
    draft.lines = [];
    // One that bars whole sections waits until the others have had their turn.
    const barsToo = made.length >= drafts - 1;
    const queue = [...missing].sort(() => random() - 0.5);
    for (let n = 0; n < tries; n++) {
      // Every other order is like the last, so that they get in each other's way.
      const last = draft.lines.at(-1), about = last?.name || last?.choice.places[0];
      const alike = choices.filter((each) => each.title === last?.choice.title || each.names.includes(about) || each.places.includes(about));
      const choice = any(n % 2 && alike.length ? alike : ofKind(queue.pop() ?? any(titles)));
      if (!choice.bars || (barsToo && missing.has(choice.title))) tryToAdd(choice, about);
    }
    made.push({ post: draft.post, lines: draft.lines.map(({ words, secret }) => ({ words, secret })) });
  }
  return { drafts: made, missing: [...missing] };
}
