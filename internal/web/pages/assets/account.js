// Back can restore a page from memory despite no-store, even after signing out. Reloading it asks the server who may see it.
addEventListener("pageshow", (event) => {
  if (event.persisted && document.querySelector("form.account")) location.reload();
});
