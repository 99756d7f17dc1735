// The filter bar works without this script, which adds suggestions as you type and keeps addresses short.
{
  /**
   * Offers the stored names that fit the value being typed, after any values before it.
   * @param {HTMLInputElement} input
   */
  const suggest = async (input) => {
    const value = input.value;
    const before = "several" in input.dataset ? value.match(/^(.*,\s*)?/)[0] : "";
    const query = new URLSearchParams({ for: input.dataset.suggest, typed: value.slice(before.length) });
    const response = await fetch(`/suggestions?${query}`);
    /** @type {string[]} */
    const names = await response.json();
    if (input.value === value) {
      input.list.replaceChildren(...names.map((name) => new Option("", before + name)));
    }
  };

  for (const form of document.querySelectorAll("form.controls")) {
    for (const input of form.querySelectorAll("input[data-suggest]")) {
      // If the server does not answer, the field still takes what is typed.
      input.addEventListener("input", () => suggest(input).catch(() => {}));
    }
    form.addEventListener("formdata", ({ formData }) => {
      for (const { name } of form.querySelectorAll(".field [name]")) {
        if (formData.getAll(name).every((value) => value === "")) formData.delete(name);
      }
    });
    // Back may bring a page out of memory with the choices that led away from it, over the figures of the earlier ones.
    addEventListener("pageshow", (event) => {
      if (event.persisted) form.reset();
    });
  }
}
