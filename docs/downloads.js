// On a site that is opened as files, browsers ignore `download` and refuse to fetch a file.
// They do load a script, so each download has a twin that calls saveDownload with its content.
document.addEventListener("click", (event) => {
  const link = event.target.closest(".downloads a");
  if (!link || location.protocol !== "file:") return;
  event.preventDefault();
  const script = document.createElement("script");
  script.src = `${link.href}.js`;
  script.dataset.name = link.download;
  document.head.append(script);
});

function saveDownload(encoded) {
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = document.currentScript.dataset.name;
  link.click();
}
