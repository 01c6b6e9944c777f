// Makes sure that each slide fits, and starts reveal.js.
(async () => {
  // The build leaves room for a wide font. This is for a font that is wider still.
  for (const body of document.querySelectorAll(".body")) {
    for (let zoom = 95; zoom > 30 && body.scrollHeight > body.clientHeight; zoom -= 5) {
      for (const piece of body.children) piece.style.zoom = `${zoom}%`;
    }
  }

  await window.diagramsDrawn; // reveal.js hides the slides, and a hidden frame has no size.
  if (window.Reveal) {
    document.querySelector("#deck").classList.add("reveal");
    await Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0,
      center: false,
      hash: true,
      slideNumber: "c/t",
      transition: "none",
      scrollActivationWidth: null,
      plugins: [RevealNotes],
    });
  }
  document.body.classList.add("ready");
})();
