// Making elements. Text only ever enters the page as a text node, never as markup.
/* global translate */
{
  Book.say = (key, values) => translate(Book.words[key], values);

  // The language in which Python renders its messages: "en" or "zh".
  Book.language = document.documentElement.lang.split("-")[0];

  // Book.make("p.help", { hidden: true }, "words", child)
  Book.make = (selector, properties = {}, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const element = Object.assign(document.createElement(tag), properties);
    if (classes.length) element.classList.add(...classes);
    element.append(...children.filter(Boolean));
    return element;
  };

  Book.button = (style, key, onclick) =>
    Book.make(`button.${style}`, { type: "button", onclick }, Book.say(key));

  // Keeps a phone's keyboard from correcting formulas and code.
  Book.field = (selector, properties) => {
    const field = Book.make(selector, { spellcheck: false, autocomplete: "off", ...properties });
    for (const name of ["autocapitalize", "autocorrect"]) field.setAttribute(name, "off");
    return field;
  };

  // What the build wrote inside an element.
  Book.dataOf = (element) => JSON.parse(element.querySelector(":scope > script").textContent);
}
