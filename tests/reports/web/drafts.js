// Run in a player's page. It makes drafts at random, from what the page lets a player add.
({ seed, drafts, tries }) => {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const any = (items) => items[Math.floor(random() * items.length)];
  const { draft } = playersPage, choices = draft.choices.filter((choice) => !choice.isOwnWords);
  const titles = [...new Set(choices.map((choice) => choice.title))];
  draft.onChange = draft.save = () => {};
  let waiting = [];
  return Array.from({ length: drafts }, (_, number) => {
    draft.lines = [];
    for (let n = 0; n < tries; n++) {
      // Every kind has its turn, and between those an order is like the last, so that they meet.
      if (!waiting.length) waiting = [...titles].sort(() => random() - 0.5);
      const last = draft.lines.at(-1), about = last?.name || last?.choice.places[0];
      const alike = choices.filter((each) => each.title === last?.choice.title || each.names.includes(about) || each.places.includes(about));
      const title = n % 2 && alike.length ? any(alike).title : waiting.pop();
      const near = alike.filter((each) => each.title === title);
      const choice = any(near.length ? near : choices.filter((each) => each.title === title));
      if (choice.bars && number < drafts - 1) continue; // Or it would keep most others out.
      const name = choice.names.includes(about) && random() < 0.7 ? about : any(choice.names);
      const line = new Line(choice, name, { typed: choice.typed ? "Red Star" : "" });
      line.secret ||= Boolean(choice.secrecy) && random() < 0.3;
      line.values = choice.dials.map((dial) => dial.least);
      choice.dials.forEach(({ least, step }, k) => {
        const most = draft.most(line, null, k);
        line.values[k] = any([least, Math.min(least + step, most), Math.min(least + step, most), most]);
      });
      if (!draft.lines.some((each) => each.isLike(line)) && !draft.objection(line)) draft.set(draft.with(line));
    }
    return { post: draft.post, spent: draft.spent, titles,
      lines: draft.lines.map((line) => ({ words: line.words, secret: line.secret, title: line.choice.title })) };
  });
}
