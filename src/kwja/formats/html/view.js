// The reading view's behaviour. One set of listeners serves every document of a page, also those added later.
// The user's text reaches the page only through text nodes.
(() => {
  if (window.kwjaViews) return;
  const views = (window.kwjaViews = new WeakMap());
  const MOST_BUTTONS = 40, MOST_ROWS = 120, ROW = 26;

  function element(tag, attributes, ...children) {
    const isDrawn = ["svg", "path", "text"].includes(tag);
    const made = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) if (value != null) made.setAttribute(name, value);
    made.append(...children.flat().filter((child) => child));
    return made;
  }
  const english = (text) => element("i", {lang: "en"}, text);

  class View {
    constructor(root) {
      Object.assign(this, JSON.parse(root.querySelector(":scope > script").textContent));
      this.words = this.words.map(([reading, lemma, tags, unit, thing]) => ({reading, lemma, tags, unit, thing}));
      this.text = root.querySelector(".kw-text");
      this.card = root.querySelector(".kw-card");
      this.spans = [...this.text.querySelectorAll(".kw-w")];
      this.lit = [];
      this.chosen = null;
      this.showsArcs = false;
    }

    textOf([start, end]) {
      return this.spans.slice(start, end).map((span) => span.textContent).join("");
    }

    clear() {
      for (const span of this.lit) for (const name of ["lit", "role", "chosen"]) delete span.dataset[name];
      this.lit = [];
      this.card.hidden = true;
    }

    light([start, end], look, role) {
      for (const span of this.spans.slice(start, end)) {
        span.dataset.lit = look;
        this.lit.push(span);
      }
      const marks = this.spans[start].dataset;
      if (role) marks.role = marks.role ? `${marks.role} ${role}` : role;
    }

    // A predicate lights its arguments. Any other word lights the thing that it mentions.
    choose(number, thing = this.things[this.words[number].thing]) {
      const word = this.words[number], unit = this.units[word.unit], span = this.spans[number];
      const links = unit.links ?? [];
      this.clear();
      this.chosen = number;
      if (thing) {
        for (const [at, role] of thing.omissions) this.light(this.units[at].predicate, "omitted", role);
        for (const mention of thing.mentions) this.light(mention, "chain");
      }
      const size = ({words: [start, end]}) => end - start;  // a clause is lit first, so that what is within it shows
      for (const link of links.filter((link) => link.words).sort((a, b) => size(b) - size(a))) {
        if (!thing || link.look !== "related") this.light(link.words, link.look, link.label);
      }
      if (unit.predicate && !thing) this.light(unit.predicate, "predicate");
      span.dataset.chosen = "";
      this.lit.push(span);

      const [tags, entity] = this.tags[word.tags];
      this.card.replaceChildren(
        element("header", {},
          element("b", {}, span.textContent), word.reading !== span.textContent && element("span", {}, word.reading),
          element("button", {"data-close": "", "aria-label": "閉じる close"}, "×")),
        element("p", {class: "kw-tags"}, "原形 ", english("lemma"), " ", element("b", {}, word.lemma), ` ${tags} ${entity}`),
        ...[links.length && this.linksOf(unit), thing && this.mentionsOf(thing), this.arcsOf(word.unit)].filter(Boolean),
      );
      this.card.hidden = false;
      this.card.scrollTop = 0;
      span.scrollIntoView({block: "nearest"});
    }

    linksOf(unit) {
      const marks = (unit.marks ?? []).map((mark) => element("small", {}, `${this.marks[mark]} `, english(mark)));
      const rows = unit.links.map((link) => {
        const [japanese, role] = this.roles[link.label] ?? ["", ""];
        const word = link.words && this.units[link.unit].head;
        const name = element(link.words ? "button" : "span", {"data-word": word, "data-lit": link.look}, link.name);
        const gloss = !link.words && this.exophors[link.name];
        const omission = link.look === "omitted" && [english(", omitted"), element("small", {}, " 省略")];
        return element("li", {},
          element("span", {}, element("b", {}, japanese), " ", english(`${role} (${link.label}): `)),
          element("span", {}, name, gloss && english(` ${gloss}`), omission),
          element("small", {title: "確信度 confidence"}, ` ${Math.round(100 * link.confidence)}%`));
      });
      return element("section", {}, unit.lemma && element("h3", {}, unit.lemma, marks), element("ul", {}, rows));
    }

    mentionsOf({name, label, mentions, omissions}) {
      const list = (title, gloss, items, describe, look) => items.length && [
        element("p", {class: "kw-tags"}, `${title} `, english(gloss), ` ${items.length}`),
        element("p", {class: "kw-buttons"},
          items.slice(0, MOST_BUTTONS).map(describe).map(([word, text]) => element("button", {"data-word": word, "data-lit": look}, text)),
          items.length > MOST_BUTTONS && "…"),
      ];
      return element("section", {},
        element("h3", {}, name, label && element("small", {}, label)),
        list("言及", "mentions", mentions, (mention) => [mention[2], this.textOf(mention)], "chain"),
        list("省略されている述語", "omitted at", omissions,
          ([at, role]) => [this.units[at].head, `${role} ${this.textOf(this.units[at].predicate)}`], "omitted"));
    }

    arcsOf(chosen) {
      const arcs = element("details", {class: "kw-arcs"}, element("summary", {}, "この文の係り受け ", english("the sentence's arcs")));
      arcs.addEventListener("toggle", () => {
        this.showsArcs = arcs.open;
        if (!arcs.open || arcs.children.length > 1) return;
        arcs.append(...this.drawSentence(chosen));
        const frame = arcs.lastChild, row = frame.querySelector("[aria-current]");
        frame.scrollTop = row.offsetTop - 0.7 * frame.clientHeight;  // most arcs come from above
        if (this.card.scrollHeight > this.card.clientHeight) this.card.scrollTop = this.card.scrollHeight;
      });
      arcs.open = this.showsArcs;
      return arcs;
    }

    // A base phrase a row, so that it fits any width: dependencies on the left, and other links on the right.
    drawSentence(chosen) {
      const isInSentence = (at) => this.units[at]?.sentence === this.units[chosen].sentence;
      let first = chosen, end = chosen + 1;
      while (isInSentence(first - 1) && chosen - first < MOST_ROWS) first--;
      while (isInSentence(end) && end - chosen < MOST_ROWS) end++;
      const units = this.units.slice(first, end), dependencies = [], links = [];
      const add = (arcs, from, to, label, look) => {
        if (to != null && first <= to && to < end) {
          const isIncoming = to === chosen;
          arcs.push({from: from - first, to: to - first, label, look, isIncoming, isOwn: isIncoming || from === chosen});
        }
      };
      units.forEach((unit, row) => {
        add(dependencies, first + row, unit.parent, unit.dependency ?? "", "dependency");
        for (const link of unit.links ?? []) add(links, first + row, link.unit, link.label, link.look);
      });
      const rows = units.map((unit, row) =>
        element("button", {"data-word": unit.head, "aria-current": first + row === chosen ? "true" : null}, this.textOf(unit.words)));
      return [
        element("p", {class: "kw-tags"}, element("span", {}, "係り先 ", english("depends on")), element("span", {}, "項など ", english("arguments"))),
        element("div", {}, drawArcs(dependencies, rows.length, 76, -1), element("div", {}, rows), drawArcs(links, rows.length, 104, 1)),
      ];
    }

    // To the next word that is no blank, or the next predicate.
    step(direction, toPredicate) {
      const fits = (at) => toPredicate
        ? this.units[this.words[at].unit].head === at && this.spans[at].matches(".kw-predicate")
        : this.spans[at].textContent.trim();
      let at = (this.chosen ?? -direction) + direction;
      while (this.spans[at] && !fits(at)) at += direction;
      if (this.spans[at]) this.choose(at);
    }
  }

  // `side` is -1 for arcs on the left of the rows. An arc clears those under it, and shares a lane with those to its target.
  function drawArcs(arcs, rows, width, side) {
    const lanes = Array.from({length: rows}, () => ({level: 0}));  // between each row and the next
    for (const arc of arcs.sort((a, b) => Math.abs(a.from - a.to) - Math.abs(b.from - b.to))) {
      const [top, bottom] = [Math.min(arc.from, arc.to), Math.max(arc.from, arc.to)];
      const clearing = ({level, to}) => level + (side < 0 && to === arc.to ? 0 : 1);
      arc.level = Math.max(1, ...lanes.slice(top, bottom).map(clearing));
      lanes.fill({level: arc.level, to: arc.to}, top, bottom);
    }
    const margin = side < 0 ? 8 : 30, edge = side < 0 ? width - 1 : 1;
    const step = Math.min(14, (width - margin - 4) / Math.max(1, ...arcs.map((arc) => arc.level)));
    const drawn = arcs.sort((a, b) => a.isOwn - b.isOwn).map(({from, to, level, label, look, isOwn, isIncoming}) => {
      const x = edge + side * (margin + level * step), start = (from + 0.5) * ROW + (to > from ? 4 : -4);
      const end = (to + 0.5) * ROW + (to > from ? -3 : 3);
      const tip = `M${edge + side * 5} ${end - 3}L${edge} ${end}L${edge + side * 5} ${end + 3}`;
      const kind = `kw-${look}${isOwn ? " kw-own" : ""}`;
      const place = side < 0 ? {x: edge - 8, y: start + 10} : {x: edge + 8, y: (isIncoming ? start : end) - 4};
      return [
        element("path", {class: kind, d: `M${edge} ${start}H${x}V${end}H${edge}${tip}`}),
        label && (isOwn || side < 0) && element("text", {class: kind, ...place}, label),
      ];
    });
    return element("svg", {width, height: rows * ROW, "aria-hidden": "true"}, drawn.map(([path]) => path), drawn.map(([, text]) => text));
  }

  function viewOf(target) {
    const root = target.closest?.(".kwja");
    if (root && !views.has(root)) views.set(root, new View(root));
    return views.get(root);
  }

  document.addEventListener("click", ({target}) => {
    const control = target.closest?.(".kwja :is(.kw-w, [data-word], [data-thing], [data-close])");
    const isCopying = control?.matches(".kw-w") && !getSelection().isCollapsed;
    if (!control || isCopying) return;
    const view = viewOf(control), {word, thing, close} = control.dataset;
    if (close != null) view.clear();
    else if (thing != null) view.choose(view.things[thing].mentions[0][2], view.things[thing]);
    else view.choose(word != null ? Number(word) : view.spans.indexOf(control));
    view.text.focus({preventScroll: true});
  });

  document.addEventListener("keydown", (event) => {
    const view = viewOf(event.target);
    if (!view || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key === "Escape") return view.clear();
    const move = {ArrowRight: [1], ArrowLeft: [-1], ArrowDown: [1, true], ArrowUp: [-1, true], Enter: [1]}[event.key];
    const scrolls = move?.[1] && view.card.hidden;  // until a word is chosen, up and down are the page's
    if (event.target !== view.text || !move || scrolls) return;
    event.preventDefault();
    view.step(...move);
  });
})();
