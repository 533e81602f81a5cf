// Finds the controls that a browser agent cannot use. It scrolls, and presses nothing.
// Its result is the type sight in judge.go.
(async (listenersOf) => {
  const MAX_CONTROLS = 1500, MAX_OBSTACLES = 200, MAX_HTML = 4 << 20, PATIENCE_MS = 1500;
  const BUTTONS = "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image]), " +
    "[role=button], [role=tab], [role=menuitem], [role=switch], [role=checkbox], [role=link]:not(a)";
  const FIELDS = "input:not([type=hidden]), select, textarea";
  const CONTROLS = `a[href], ${BUTTONS}, ${FIELDS}`;
  const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
  const notes = window[Symbol.for("agentready")];

  // The page, through its shadow roots.

  const shadowOf = (el) => el.shadowRoot ?? notes.closedRoots.get(el);
  const parentOf = (el) => el.assignedSlot ?? el.parentElement ?? el.getRootNode().host;
  function* lineOf(el) {
    for (; el; el = parentOf(el)) yield el;
  }
  function* below(root) {
    if (shadowOf(root)) yield* below(shadowOf(root));
    for (const el of root.querySelectorAll("*")) {
      yield el;
      if (shadowOf(el)) yield* below(shadowOf(el));
    }
  }
  const around = (el, selector) => lineOf(el).find((up) => up.matches(selector));
  const holds = (outer, el) => lineOf(el).some((up) => up === outer);
  const style = (el) => getComputedStyle(el);
  const box = (el) => el.getBoundingClientRect();
  const isDrawn = (el) => el.checkVisibility({ visibilityProperty: true });
  const isVisible = (el) => el.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && box(el).width > 3 && box(el).height > 3;
  const listens = (el, ...types) => types.some((type) => listenersOf(el)[type]?.length > 0);
  const frame = () => new Promise((done) => requestAnimationFrame(done));

  // Controls, and their names. An icon font's glyph says nothing.

  const tidy = (text) => (text ?? "").replace(/[\uE000-\uF8FF\u200B]/g, "").replace(/\s+/g, " ").trim();
  const nameOf = (el) => tidy(el.getAttribute("aria-label")) || tidy(el.innerText) || tidy(el.computedName);
  const href = (el) => (el.matches("a[href]") ? el.getAttribute("href").trim() : "#");
  // An agent can read a link's address and go there, and needs no link within the page.
  const isLink = (el) => !/^(#!?|javascript:.*|)$/is.test(href(el));
  const isJump = (el) => isLink(el) && el.hash && el.pathname === location.pathname && !/^#!?\//.test(el.hash);
  const isButton = (el) => el.matches(BUTTONS) || (el.matches("a[href]") && !isLink(el));
  const isPressed = (el) => (isButton(el) || isLink(el)) && !isJump(el);
  const takesClicks = (el) => el.matches(CONTROLS) || listens(el, "click") || style(el).cursor === "pointer";
  const identity = (el) => (isLink(el) ? el.href : tidy(el.textContent) || nameOf(el));
  const tagOf = (el) => el.localName + (el.getAttribute("id") ? `#${el.getAttribute("id")}` : [...el.classList].slice(0, 2).map((c) => `.${c}`).join(""));
  function describe(el) {
    const name = nameOf(el) || ((!isDrawn(el) || around(el, "[aria-hidden=true]")) && tidy(el.textContent));
    if (name) return `${isLink(el) ? "the link" : "the control"} "${name.slice(0, 60)}"`;
    const place = lineOf(el).drop(1).take(3).find((up) => tidy(up.innerText));
    return `the ${tagOf(el).slice(0, 60)}` + (place ? ` beside "${tidy(place.innerText).slice(0, 30)}"` : "");
  }

  // Returns the elements at the middle of el, from the top, once it is scrolled there.
  function stackAt(el, block = "center") {
    el.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    const r = [...el.getClientRects()].find((r) => r.width > 1 && r.height > 1) ?? box(el);
    return el.getRootNode().elementsFromPoint(r.x + r.width / 2, r.y + r.height / 2);
  }
  const isReachable = (el) => ["center", "end", "start"].some((block) => holds(el, stackAt(el, block)[0]));

  // The obstacles. Each test returns what causes it, true, or nothing.

  function coverOf(el, page) {
    const stack = stackAt(el);
    if (!stack.includes(el) || holds(stack[0], el) || isReachable(el)) return; // clipped, or free
    const layer = [...lineOf(stack[0])].filter((up) => !holds(up, el)).findLast((up) => /fixed|absolute/.test(style(up).position));
    if (!layer || around(stack[0], CONTROLS)) return;
    const isAbove = (other) => !around(other, "header, nav") && isReachable(other) && stackAt(other).includes(stack[0]);
    const dismisses = (other) => isVisible(other) && (other.localName === "iframe" || (takesClicks(other) && (other.matches(CONTROLS) || nameOf(other))));
    if (!page.covers.has(layer)) {
      page.covers.set(layer, page.hasDialog || [layer, ...below(layer)].some(dismisses) || page.shown.filter(isButton).some(isAbove));
    }
    const isWide = box(layer).width * box(layer).height > (innerWidth * innerHeight) / 4;
    return !page.covers.get(layer) && (isButton(el) || isWide) && tagOf(layer);
  }

  function isUnnamed(el) {
    if (isLink(el) || el.matches("select") || nameOf(el) || around(el, "[aria-hidden=true]")) return false;
    const acts = () => listens(el, "click") || el.getAttributeNames().some((name) => /^(data-|aria-|role|id)/.test(name));
    if (el.matches("a[href^='#']") && !acts()) return false; // a placeholder, which does nothing for anyone
    // Words beside a field say what it is for, and Enter sends a form.
    if (!isButton(el)) return !tidy(el.placeholder) && el.type !== "search" && !lineOf(el).drop(1).take(2).some((up) => tidy(up.innerText));
    return !(el.type === "submit" && el.form?.querySelectorAll(BUTTONS).length === 1) && isReachable(el);
  }

  function isAriaHidden(el, page) {
    if (!around(el, "[aria-hidden=true]") || page.hasDialog || el.tabIndex < 0) return false;
    return !page.offered.has(identity(el)) && !around(el, "[class*=slide], [class*=carousel], [class*=marquee]") && isReachable(el);
  }

  const isInClosedRoot = (el) => lineOf(el).some((up) => up.getRootNode().mode === "closed");

  // Something that takes clicks, and that has nothing for a snapshot to show.
  function isTextless(el) {
    if (!(el instanceof HTMLElement) || el.matches("img, video, audio, iframe, hr") || el.textContent.trim() || !isVisible(el)) return false;
    const { width, height } = box(el);
    if (el.localName === "canvas") { // one that follows the pointer is a chart or an ornament
      return listens(el, "click") && !listens(el, "mousemove", "pointermove") && !el.firstElementChild && !nameOf(el);
    }
    if (Math.min(width, height) < 16 || Math.max(width, height) > 240 || style(parentOf(el) ?? el).cursor === "pointer") return false;
    const isDelegated = style(el).cursor === "pointer" && [...lineOf(el), document].some((up) => listens(up, "click"));
    if ((!listens(el, "click") && !isDelegated) || el.matches("[role]") || around(el, `${CONTROLS}, label, [aria-hidden=true]`)) return false;
    return ![el, ...below(el)].some((part) => part.matches(`${CONTROLS}, [title], [alt]:not([alt=""]), [aria-label]`)) && isReachable(el);
  }

  // Yields the selectors, with their nesting undone, by which a hover shows something.
  function* hoverSelectors(rules, outer) {
    for (const rule of rules) {
      if (rule.media && !matchMedia(rule.media.mediaText).matches) continue;
      const own = rule.selectorText?.replaceAll("&", `:is(${outer})`) ?? outer;
      const shows = rule.style && (!["", "none"].includes(rule.style.display) || rule.style.visibility === "visible");
      if (shows && /(?<!\\):hover/.test(own)) yield own;
      yield* hoverSelectors(rule.cssRules ?? [], own);
    }
  }

  // Returns, for each hidden thing that a hover shows, what must be hovered over.
  function hoverTriggers(page) {
    const triggers = new Map(), mark = "data-agentready-hover";
    for (const sheet of document.styleSheets) {
      try {
        for (const selector of hoverSelectors(sheet.cssRules, "*")) {
          const hovered = selector.replace(/(?<!\\):hover/g, `[${mark}]`);
          for (const el of document.querySelectorAll(hovered.replaceAll(`[${mark}]`, ":is(*)"))) {
            if (isDrawn(el) || !(el.matches(CONTROLS) || el.querySelector(CONTROLS))) continue;
            const trigger = [el.previousElementSibling, ...lineOf(el).drop(1).take(4)].filter(Boolean).find((other) => {
              other.toggleAttribute(mark);
              return [el.matches(hovered), other.toggleAttribute(mark)][0];
            });
            if (trigger) triggers.set(el, trigger);
          }
        }
      } catch {
        // The rules of another site's sheet cannot be read.
      }
    }
    for (const el of page.hidden) {
      const trigger = lineOf(el).drop(1).take(4).find(isDrawn);
      if (trigger && trigger !== document.body && listens(trigger, "mouseenter", "mouseover")) triggers.set(el, trigger);
    }
    return triggers;
  }

  function hoverOf(el, page, triggers) {
    const trigger = triggers.get(lineOf(el).find((up) => triggers.has(up)));
    if (!trigger || !isVisible(trigger) || page.offered.has(identity(el)) || around(trigger, "pre") || trigger.querySelector("pre")) return;
    // A click brings the pointer too, so anything that invites one will do. A link leads on to other links.
    const opens = (part) => isVisible(part) && (lineOf(part).some(isLink) ? isLink(el) : takesClicks(part));
    const invites = (part) => part.matches("[aria-expanded], [aria-haspopup], [tabindex]") || opens(part);
    return ![trigger, ...below(trigger)].filter(isDrawn).some(invites) && (tidy(trigger.innerText) ? `"${tidy(trigger.innerText).slice(0, 40)}"` : tagOf(trigger));
  }

  // Returns those that have another box in every frame.
  async function restless(controls) {
    const place = (el) => JSON.stringify(box(el));
    for (let frames = 0; frames < 8 && controls.length > 0; frames++) {
      await frame();
      const before = controls.map(place);
      await frame();
      controls = controls.filter((el, i) => place(el) !== before[i]);
    }
    return controls;
  }

  async function look() {
    const all = [...below(document)];
    const controls = all.filter((el) => el.matches(CONTROLS) && !el.matches(":disabled") && !around(el, "[inert]"));
    // Buttons come first, as they are the ones that nothing can stand in for.
    const ranked = (list) => [...list.filter((el) => !isLink(el)), ...list.filter(isLink)].slice(0, MAX_CONTROLS);
    const visible = controls.filter(isVisible), shown = ranked(visible);
    const page = {
      shown, hidden: ranked(controls.filter((el) => !isDrawn(el) && isPressed(el))), covers: new Map(),
      offered: new Set(visible.filter((el) => !around(el, "[aria-hidden=true]")).map(identity)),
      hasDialog: all.some((el) => el.matches(DIALOGS) && isVisible(el) && below(el).some((part) => part.matches(`${CONTROLS}, iframe`))),
    };
    const moving = new Set(await restless(shown.filter(isButton))), triggers = hoverTriggers(page);
    const found = [];
    const test = (kind, list, cause) => {
      for (const el of list) {
        const why = found.length < MAX_OBSTACLES && !found.some((o) => o.el === el) && cause(el);
        if (why) found.push({ el, kind, cause: why === true ? "" : why });
      }
    };
    test("moving", shown, (el) => moving.has(el));
    test("covered", shown.filter(isPressed), (el) => coverOf(el, page));
    test("closed", shown, isInClosedRoot);
    test("aria-hidden", shown.filter((el) => !isJump(el)), (el) => isAriaHidden(el, page));
    test("unnamed", shown, isUnnamed);
    test("textless", all, isTextless);
    test("hover", page.hidden, (el) => hoverOf(el, page, triggers));
    return { controls: visible.length, found };
  }

  function formTools() {
    const tools = [], faults = [];
    for (const form of document.querySelectorAll("form[toolname], form[tooldescription]")) {
      const name = form.getAttribute("toolname") ?? "";
      if (!name || !form.getAttribute("tooldescription")) faults.push(`of ${tagOf(form)} needs both toolname and tooldescription`);
      else if (form.querySelector(":required:not([name], :disabled)")) faults.push(`"${name}" has a required field with no name`);
      else tools.push(name);
    }
    return { tools, faults };
  }

  // A cover or a movement may be part of the page's entrance, so it must outlast a second look.
  let { controls, found } = await look();
  const mayPass = (o) => o.kind === "covered" || o.kind === "moving";
  if (controls === 0 || found.some(mayPass)) {
    const first = found;
    await new Promise((done) => setTimeout(done, PATIENCE_MS));
    ({ controls, found } = await look());
    found = found.filter((o) => !mayPass(o) || first.some((earlier) => earlier.el === o.el && earlier.kind === o.kind));
  }
  const forms = formTools();
  const sought = [...notes.sought].find((place) => !notes.knowsNewPlace || place.endsWith("provideContext"));
  return {
    controls, obstacles: found.map(({ el, kind, cause }) => ({ kind, cause, control: describe(el).toWellFormed() })),
    html: document.documentElement.outerHTML.slice(0, MAX_HTML).toWellFormed(),
    tools: [...new Set([...notes.tools, ...forms.tools])], badTools: [...notes.badTools, ...forms.faults].slice(0, MAX_OBSTACLES),
    oldPlace: notes.tools.length === 0 && sought ? sought : "",
  };
})(getEventListeners);
