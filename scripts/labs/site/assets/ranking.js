// Gives the sections of search-index.js to MiniSearch, which finds and ranks them.
window.rankingReady = (async () => {
  const MAX_WORDS = 40; // Of a longer paste, the end holds the error.
  const SMALL = new Set("a an the i my is are do does can how what why to of in".split(" "));
  // A flag, an ID such as end-of-m04 and a number such as 5.1 are each one word.
  const WORD = /(?<![\w-])--[a-z][\w-]*|\d+(?:\.\d+)+|[\p{L}\p{N}_]+(?:[-^][\p{L}\p{N}_]+)*/gu;
  const words = (text) => (text.toLowerCase().match(WORD) ?? []).filter((word) => !SMALL.has(word));
  const sections = window.searchIndex.map((section, id) => ({ ...section, id }));
  const index = new MiniSearch({
    fields: ["name", "heading", "defines", "text"],
    tokenize: words,
    processTerm: (word) => [...new Set([word, ...word.split(/\b-/)])],
    searchOptions: { processTerm: (word) => word },
  });
  await index.addAllAsync(sections, { chunkSize: 400 });

  // The best section of each page, with the words to mark in it.
  window.searchCourse = (query) => {
    const typed = [...new Set(words(query))].slice(-MAX_WORDS);
    // How much of the name of a page or a row the query has, from 0 to 1.
    function share(id) {
      const name = words(sections[id].name ?? "");
      return name.length && name.filter((word) => typed.includes(word)).length / name.length;
    }
    const hits = index.search(typed.join(" "), {
      boost: { name: 2, heading: 2, defines: 2 },
      boostDocument: (id) => sections[id].weight * (1 + 9 * share(id) ** 3),
      prefix: (word) => word.length > 2,
      // Only a word that the course lacks is taken for a typing mistake.
      fuzzy: (word) => word.length > 3 && !index.search(word).length && 0.2,
      weights: { fuzzy: 0.8, prefix: 0.2 },
      filter: ({ id, queryTerms }) => queryTerms.length >= typed.length / 2 || share(id) > 0.5,
    });
    const pages = new Map();
    for (const { id, terms } of hits) {
      const { url, title, name, text = "", heading = text ? "" : title } = sections[id];
      if (pages.get(url)?.text) continue; // A page that was found by its name has no text yet.
      const has = (place) => (each) => each && place.toLowerCase().includes(each.toLowerCase());
      const phrase = [query.trim(), name, terms.join(" ")].find(has(`${heading} ${text}`));
      terms.sort((one, other) => other.length - one.length);
      pages.set(url, { ...sections[id], text, words: phrase ?? terms.find(has(heading)) ?? terms.find(has(text)) });
    }
    return [...pages.values()];
  };
})();
