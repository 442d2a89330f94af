// The search page: show sections as the reader types. landing.js marks the words on arrival.
/* global find, withoutMath, MathJax, translate */

const MOST_RESULTS = 30;
const LONGEST_QUERY = 200;
const BEFORE = 90; // characters of an excerpt, before and after the first match
const AFTER = 200;

const box = document.querySelector("article input[type=search]");
const statusLine = document.getElementById("search-status");
const list = document.getElementById("search-results");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function marked({ text, spans }, from = 0, to = text.length) {
  const pieces = [];
  for (const { start, end } of spans.filter(({ start, end }) => start >= from && end <= to)) {
    const opening = Math.max(start, from); // Chinese pairs overlap
    pieces.push(text.slice(from, opening), element("mark", {}, text.slice(opening, end)));
    from = end;
  }
  return [...pieces, text.slice(from, to)];
}

// From the start of a sentence if one is near, and never from within a word or a formula.
function excerpt(passage) {
  const text = withoutMath(passage.text);
  const first = passage.spans[0]?.start ?? 0;
  const sentence = text.slice(0, first).match(/^.*([.?!] |[。？！])/)?.[0].length ?? 0;
  const inWord = (at) => /[^\s\p{sc=Han}]/u.test(text[at] ?? " ");
  let from = first - sentence < 2 * BEFORE ? sentence : first - BEFORE;
  let to = first + AFTER;
  while (from > sentence && inWord(from - 1)) from--;
  while (inWord(to)) to++;
  const pieces = [from > sentence ? "… " : "", ...marked(passage, from, to)];
  if (to < text.length) pieces.push(" …");
  return element("p", {}, element(passage.kind === "code" ? "code" : "span", {}, ...pieces));
}

// The link carries the words as the page spells them, and some of the passage, to find it by.
function address({ section, title, passage }) {
  const matches = [title, passage].filter(Boolean);
  const found = matches.flatMap(({ text, spans }) => spans.map((s) => text.slice(s.start, s.end)));
  const url = new URL(section.url, location.href);
  for (const words of new Set(found)) url.searchParams.append("found", words);
  if (passage?.spans.length) {
    const runs = withoutMath(passage.text).split(/\0+| · /);
    url.searchParams.set("in", runs.toSorted((a, b) => b.length - a.length)[0].slice(0, 50));
  }
  return url;
}

function entry(result) {
  const { section, title, passage } = result;
  const link = element("a", { href: address(result) }, `${section.number} `, ...marked(title));
  const page = element("small", {}, section.page.endsWith(section.title) ? "" : section.page);
  return element("li", {}, link, page, passage ? excerpt(passage) : "");
}

function summary(query, { results: { length }, complete }) {
  if (!query.trim()) return translate("Type a word or a phrase, in English or Chinese.");
  if (!length) return translate("No section has those words.");
  if (!complete) return translate("No section has all of those words. These have some of them.");
  if (length > MOST_RESULTS) {
    return translate("The best {limit} of {count} sections.", { limit: MOST_RESULTS, count: length });
  }
  return length === 1 ? translate("One section.") : translate("{count} sections.", { count: length });
}

async function show() {
  const query = box.value;
  list.ariaBusy = "true";
  try {
    const answer = await find(query.slice(0, LONGEST_QUERY));
    await MathJax.startup.promise;
    if (query !== box.value) return;
    MathJax.typesetClear([list]);
    list.replaceChildren(...answer.results.slice(0, MOST_RESULTS).map(entry));
    await MathJax.typesetPromise([list]);
    statusLine.textContent = summary(query, answer);
    history.replaceState(null, "", `?${new URLSearchParams({ q: query })}`);
  } catch (error) {
    statusLine.textContent = translate("The search could not start. Reload the page to try again.");
    reportError(error);
  }
  list.ariaBusy = "false";
}

let pause;
box.maxLength = LONGEST_QUERY;
box.value = new URLSearchParams(location.search).get("q") ?? "";
box.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(show, 150);
});
box.form.addEventListener("submit", (event) => {
  event.preventDefault();
  show();
});
box.focus();
addEventListener("load", show);
