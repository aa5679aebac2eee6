// Steps through the recordings of a handout. Each has its frames written out already: an element
// with data-frames="3 7" belongs to frames 3 to 7. Without this script the page shows everything.
"use strict";

document.documentElement.classList.add("scripted", "stepping");

document.addEventListener("DOMContentLoaded", () => {
  const root = document.documentElement;
  const articles = [...document.querySelectorAll("article")];
  const control = (id) => document.getElementById(id);
  let article = articles[0];
  let frame = 0;

  const isStepping = () => root.classList.contains("stepping");
  const neighbour = (offset) => articles[articles.indexOf(article) + offset];
  // For each frame, its pixel on the timeline.
  const cursors = () => article.querySelector(".player")?.dataset.cursors.split(" ").map(Number) ?? [0];
  const lastFrame = () => cursors().length - 1;

  function keepInView() {
    const timeline = article.querySelector(".growing");
    if (!timeline) return;
    timeline.scrollLeft = cursors()[frame] - timeline.clientWidth * 0.75;
    const code = article.querySelector(".code");
    const line = code.querySelector(".on > .moved")?.closest(".line");
    if (frame === 0) code.scrollTop = 0;
    if (!line) return;
    const top = line.offsetTop - code.scrollTop;
    if (top < line.offsetHeight || top > code.clientHeight - 2 * line.offsetHeight) {
      code.scrollTop = line.offsetTop - code.clientHeight / 2;
    }
  }

  function presentControls() {
    const focused = document.activeElement;
    const goesOn = frame === lastFrame() && neighbour(1) !== undefined;
    control("slider").max = lastFrame();
    control("slider").value = frame;
    control("slider").disabled = lastFrame() === 0;
    control("back").disabled = frame === 0 && !neighbour(-1);
    control("next").disabled = frame === lastFrame();
    control("next").hidden = goesOn;
    if (control("next-lesson")) control("next-lesson").hidden = !goesOn;
    // The two stand in for each other, so Enter goes on through a whole course.
    if (focused?.hidden) control(goesOn ? "next-lesson" : "next").focus();
  }

  function showFrame(wanted) {
    frame = Math.max(0, Math.min(wanted, lastFrame()));
    for (const piece of article.querySelectorAll("[data-frames]")) {
      const [first, last] = piece.dataset.frames.split(" ").map(Number);
      piece.classList.toggle("on", first <= frame && frame <= last);
    }
    presentControls();
    keepInView();
    if (frame === lastFrame()) scrollTo(0, 0);
  }

  function open(wanted) {
    article = wanted;
    for (const each of articles) each.classList.toggle("open", each === article);
    showFrame(0);
    if (isStepping()) scrollTo(0, 0);
  }

  function goTo(wanted) {
    if (!wanted) return;
    open(wanted);
    location.hash = wanted.id;
  }

  function followAddress() {
    const wanted = articles.find((each) => `#${each.id}` === location.hash) ?? articles[0];
    if (!wanted.classList.contains("open")) open(wanted);
  }

  const next = () => (frame < lastFrame() ? showFrame(frame + 1) : goTo(neighbour(1)));
  const back = () => (frame > 0 ? showFrame(frame - 1) : goTo(neighbour(-1)));

  function setStepping(stepping) {
    root.classList.toggle("stepping", stepping);
    article.scrollIntoView();
    keepInView();
  }

  function onTap(event) {
    if (!getSelection().isCollapsed) return;
    const timeline = event.target.closest(".growing");
    if (timeline) {
      const x = event.clientX - timeline.getBoundingClientRect().left + timeline.scrollLeft;
      const distances = cursors().map((cursor) => Math.abs(cursor - x));
      showFrame(distances.indexOf(Math.min(...distances)));
    } else if (event.target.closest(".narration")) {
      showFrame(frame + 1);
    }
  }

  function onKey(event) {
    if (!isStepping() || event.altKey || event.ctrlKey || event.metaKey) return;
    const actions = { ArrowRight: next, ArrowLeft: back };
    // A page of plain text keeps the keys that scroll it, and a button keeps its space bar.
    if (lastFrame() > 0) {
      actions.PageDown = next;
      actions.PageUp = back;
      actions.Home = () => showFrame(0);
      actions.End = () => showFrame(lastFrame());
      if (!(event.target instanceof HTMLButtonElement)) actions[" "] = next;
    }
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  }

  const clicks = {
    next,
    back,
    "next-lesson": next,
    "to-contents": () => goTo(articles[0]),
    "show-all": () => setStepping(false),
    "show-steps": () => setStepping(true),
  };
  for (const [id, action] of Object.entries(clicks)) control(id)?.addEventListener("click", action);
  for (const player of document.querySelectorAll(".player")) player.addEventListener("click", onTap);
  control("slider").addEventListener("input", (event) => showFrame(Number(event.target.value)));
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  // Paper cannot be unfolded.
  addEventListener("beforeprint", () => {
    const folded = document.querySelectorAll("details:not([open])");
    for (const each of folded) each.open = true;
    addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)), { once: true });
  });
  followAddress();
});
