// On a phone a figure is shrunk to fit. A tap shows it at full size, scrolling by itself.
/* global allowFocus, translate */
for (const picture of document.querySelectorAll(".cell_output figure img, .slider-picture")) {
  const frame = Object.assign(document.createElement("div"), { className: "picture-frame" });
  const button = Object.assign(document.createElement("button"), { className: "enlarge" });
  button.textContent = translate("Enlarge");
  picture.closest("figure").prepend(button);
  picture.replaceWith(frame);
  frame.append(picture);

  // `across` is the place to keep in view, as a fraction of the picture's width.
  const toggle = (across) => {
    const enlarged = frame.classList.toggle("enlarged");
    button.textContent = enlarged ? translate("Shrink to fit") : translate("Enlarge");
    frame.scrollLeft = across * frame.scrollWidth - frame.clientWidth / 2;
    allowFocus(frame);
  };
  button.addEventListener("click", () => toggle(0));
  frame.addEventListener("click", (event) => {
    if (button.offsetParent) toggle(event.clientX / innerWidth);
  });
}

// A touch moves a slider at once. If it turns out to be the start of a scroll, put the slider back.
for (const slider of document.querySelectorAll(".slider input")) {
  let before;
  slider.addEventListener("pointerdown", () => (before = slider.value));
  slider.addEventListener("pointercancel", () => {
    slider.value = before;
    slider.dispatchEvent(new Event("input"));
  });
}
