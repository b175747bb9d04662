// The HTML file's list of comments. An option is a range of codes, as in "2-4", and a button holds one for each filter.
const section = document.getElementById("comments");
const filters = [...section.querySelectorAll("select")], table = section.querySelector("table");
const more = document.getElementById("more"), AT_ONCE = 100;
let chosen = [];

function choose() {
  const ranges = filters.map((filter) => filter.value && filter.value.split("-").map(Number));
  const fits = (row) => ranges.every((range, i) => !range || (data.codes[i][row] >= range[0] && data.codes[i][row] <= range[1]));
  chosen = [...data.texts.keys()].filter(fits);
  document.getElementById("count").textContent = `${chosen.length} / ${data.texts.length}`;
  while (table.rows.length > 1) table.deleteRow(1);
  showMore();
}

function showMore() {
  for (const row of chosen.splice(0, AT_ONCE)) {
    const names = filters.map((filter, i) => (data.codes[i][row] < 0 ? "" : filter.options[data.codes[i][row] + 1].text));
    const line = table.insertRow();
    for (const text of [data.rows[row], data.texts[row], ...names]) line.insertCell().textContent = text;
    line.cells[1].className = "long";
  }
  more.hidden = !chosen.length;
}

document.addEventListener("click", (event) => {
  const button = event.target.closest(".v-word");
  if (!button) return;
  button.value.split(",").forEach((option, i) => (filters[i].value = option));
  choose();
  section.scrollIntoView();
});
section.addEventListener("change", choose);
more.addEventListener("click", showMore);
choose();
