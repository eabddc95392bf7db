function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const figures = header.classList.contains("figure");
  const was = header.getAttribute("aria-sort");
  const descending = was ? was === "ascending" : figures;
  const text = (row) => row.cells[header.cellIndex].textContent;
  const number = (row) => parseFloat(text(row).replaceAll(",", "")) || 0;
  const compare = (a, b) => (figures ? number(a) - number(b) : text(a).localeCompare(text(b)));
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");
  body.append(...[...body.rows].sort((a, b) => (descending ? compare(b, a) : compare(a, b))));
}

function zoom(frame, across, down) {
  frame.classList.toggle("zoomed");
  frame.scrollLeft = across * frame.scrollWidth - frame.clientWidth / 2;
  frame.scrollTop = down * frame.scrollHeight - frame.clientHeight / 2;
}

for (const header of document.querySelectorAll("thead th")) {
  if (!header.textContent) continue;
  const sorter = document.createElement("button");
  sorter.append(...header.childNodes);
  header.append(sorter);
  header.addEventListener("click", () => sortBy(header));
}

for (const frame of document.querySelectorAll(".map")) {
  const picture = frame.firstElementChild;
  picture.addEventListener("click", (click) =>
    zoom(frame, click.offsetX / picture.clientWidth, click.offsetY / picture.clientHeight));
  frame.addEventListener("keydown", (press) => press.key === "Enter" && zoom(frame, 0.5, 0.5));
}
