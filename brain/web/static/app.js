// The page's state, and the controls that change it.

const PAGE = 100 // rows that are added to the list at a time

const page = { chosen: null, results: [], view: "graph", graph: null, map: null, timeline: null }

function tell(text) {
  Object.assign($("notice"), { textContent: text, hidden: false })
}

// The filters decide what the graph holds. The search only lights some of it, so that nothing moves as one types.
function refilter() {
  page.graph.show(memory.entries.filter((entry) => passes(entry) && inPeriod(entry)), $("files").checked, $("symbols").checked)
  for (const button of $("kinds").children) button.setAttribute("aria-pressed", filters.kinds.has(button.value))
  research()
}

function research() {
  filters.words = folded($("search").value).split(/\s+/).filter(Boolean)
  const found = matching(memory.entries.filter(passes))
  page.results = found.filter(inPeriod)
  page.timeline.show(found)
  const [shown, all] = [page.results.length, counted(memory.entries.length, "entry", "entries")]
  $("count").textContent = shown === memory.entries.length ? all : `${shown.toLocaleString("en")} of ${all}`
  $("clear").hidden = !Object.values(filters).some((value) => (typeof value === "object" ? value?.length || value?.size : value))
  $("empty").hidden = page.graph.nodes.length > 0
  $("empty").textContent = memory.entries.length ? "No entry passes these filters." : "There are no entries yet. `brain learn` proposes some from the history, for `brain review`."
  $("results").replaceChildren()
  $("results").scrollTop = 0
  listUpTo(PAGE)
  choose(page.results.includes(page.chosen) || typeof page.chosen === "string" ? page.chosen : null, { reveal: false })
}

function listUpTo(count) {
  const first = $("results").children.length
  $("results").append(...page.results.slice(first, count).map((entry, number) => el(
    "li",
    { id: `row-${first + number}`, role: "option", class: standing(entry), onclick: () => choose(entry) },
    dot(entry),
    el("span", {}, caution(entry) && el("b", {}, `${caution(entry)} `), entry.title),
  )))
}

// `what` is an entry, a path, or null.
function choose(what, { reveal = true } = {}) {
  const focused = $("detail").contains(document.activeElement)
  const isPath = typeof what === "string"
  page.chosen = what
  page.graph.focus(what, filters.words.length ? new Set(page.results) : null)
  if (reveal) page.graph.reveal()
  if (isPath) page.map?.open(what)
  const shown = isPath ? aboutPath(what, page.map) : what ? aboutEntry(what) : page.view === "map" ? aboutPath(page.map?.folder.path ?? "", page.map) : aboutAll(page.map)
  fill($("detail"), shown).scrollTop = 0
  if (focused) $("detail").focus()
  const place = isPath ? { path: what } : what ? { entry: what.id } : {}
  if (page.arrived) history.replaceState(null, "", `#${new URLSearchParams({ view: page.view, ...place })}`)
  const number = page.results.indexOf(what)
  listUpTo(number + 2)
  $("results").querySelector("[aria-selected]")?.removeAttribute("aria-selected")
  $("results").setAttribute("aria-activedescendant", number < 0 ? "" : `row-${number}`)
  $(`row-${number}`)?.setAttribute("aria-selected", "true")
  $(`row-${number}`)?.scrollIntoView({ block: "nearest" })
}

function step(by) {
  const number = Math.max(0, Math.min(page.results.indexOf(page.chosen) + by, page.results.length - 1))
  if (page.results.length) choose(page.results[number])
}

function clearFilters() {
  Object.assign(filters, { kinds: new Set(), standing: "", tag: "", scope: "" })
  for (const id of ["search", "standing", "tag", "scope"]) $(id).value = ""
  page.timeline.reset()
  refilter()
}

function showView(view) {
  page.view = view
  for (const name of ["graph", "map"]) {
    $(`${name}-view`).hidden = name !== view
    $(`show-${name}`).setAttribute("aria-pressed", name === view)
  }
  $("fit").hidden = view !== "graph"
  $("timeline").hidden = view !== "graph" || !page.timeline.starts.length
  if (view === "map" && !page.map) $("crumbs").textContent = "Reading the history…"
  choose(page.chosen, { reveal: false })
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light"
  $("theme").textContent = dark ? "Light" : "Dark"
  page.graph?.redraw()
}

// For this tab only. A browser may forbid storage altogether.
function stored(name, value) {
  try {
    return value ? sessionStorage.setItem(name, value) : sessionStorage.getItem(name)
  } catch {
    return null
  }
}

const ACTIONS = {
  "/": () => $("search").select(),
  j: () => step(1),
  k: () => step(-1),
  g: () => showView("graph"),
  m: () => showView("map"),
  f: () => page.graph.fit(),
  p: () => page[page.view]?.save(),
  t: () => (setTheme(document.documentElement.dataset.theme !== "dark"), stored("theme", document.documentElement.dataset.theme)),
  "+": () => page.graph.zoomBy(1.4),
  "=": () => page.graph.zoomBy(1.4),
  "-": () => page.graph.zoomBy(1 / 1.4),
  "?": () => (($("licence-text").textContent = JSON.parse($("licences").textContent)), $("keys").showModal()),
  Backspace: () => page.view === "map" && page.map?.folder.parent && choose(page.map.folder.parent.path),
  Escape: () => (page.chosen === null ? clearFilters() : choose(null)),
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || $("keys").open) return
  const { target, key } = event
  const inList = [$("search"), $("results"), document.body].includes(target)
  const listKeys = { ArrowDown: () => step(1), ArrowUp: () => step(-1), PageDown: () => step(10), PageUp: () => step(-10) }
  listKeys.Enter = () => (page.chosen ?? step(1), $("detail").focus())
  const typing = target.matches("#search, select")
  const action = (inList && listKeys[key]) || (typing ? key === "Escape" && (() => $("results").focus()) : ACTIONS[key])
  if (!action) return
  event.preventDefault()
  action()
}

function addControls() {
  const count = (kind) => memory.entries.filter((entry) => entry.kind === kind).length
  const toggle = (kind) => (filters.kinds.delete(kind) || filters.kinds.add(kind), refilter())
  fill($("kinds"), KINDS.filter(count).map((kind) => el(
    "button",
    { value: kind, onclick: () => toggle(kind) },
    el("i", { class: "dot", style: coloured(kind) }), kind, el("span", { class: "soft" }, `${count(kind)}`),
  )))
  for (const [id, field, least] of [["tag", "tags", 1], ["scope", "scope", 2]]) {
    const values = [...new Set(memory.entries.flatMap((entry) => entry[field] ?? []))].sort()
    $(id).append(...values.slice(0, 2000).map((value) => el("option", { value }, value)))
    $(id).hidden = values.length < least
  }
  for (const id of ["standing", "tag", "scope"]) $(id).addEventListener("change", () => ((filters[id] = $(id).value), refilter()))
  for (const id of ["files", "symbols"]) $(id).addEventListener("change", refilter)
  $("symbols").checked = memory.entries.length <= 40
  const buttons = { "show-graph": "g", "show-map": "m", fit: "f", png: "p", theme: "t", help: "?" }
  for (const [id, key] of Object.entries(buttons)) $(id).addEventListener("click", ACTIONS[key])
  $("clear").addEventListener("click", clearFilters)
  $("close-keys").addEventListener("click", () => $("keys").close())
  $("search").addEventListener("input", research)
  $("results").addEventListener("scroll", ({ target }) => {
    if (target.scrollHeight - target.scrollTop < target.clientHeight * 3) listUpTo(target.children.length + PAGE)
  })
  document.addEventListener("keydown", onKey)
}

async function main() {
  const dark = matchMedia("(prefers-color-scheme: dark)")
  setTheme(stored("theme") ? stored("theme") === "dark" : dark.matches)
  dark.addEventListener("change", () => setTheme(dark.matches))

  const given = await load("memory")
  remember(given)
  document.title = `${given.name} · brain`
  fill($("name"), [given.name, " ", el("small", {}, given.branch)])
  if (given.problems.length) tell(`Not served: ${given.problems.slice(0, 3).join("\n")}${given.problems.length > 3 ? `\nand ${given.problems.length - 3} more` : ""}`)
  page.timeline = new Timeline(memory.entries, refilter)
  addControls()
  page.graph = new Graph($("graph"), (node) => choose(node ? (node.entry ?? node.path) : null, { reveal: false }))
  refilter()
  const asked = new URLSearchParams(location.hash.slice(1))
  Object.assign(page, { arrived: true, chosen: memory.byId.get(asked.get("entry")) ?? asked.get("path") })
  showView(asked.get("view") === "map" ? "map" : "graph")

  const doubts = Object.entries(await load("doubts")).filter(([id]) => memory.byId.has(id))
  for (const [id, doubt] of doubts) memory.byId.get(id).doubt = doubt
  if (doubts.length) filters.standing ? refilter() : research()
  page.map = new RepositoryMap(await load("coverage"), choose)
  choose(page.chosen, { reveal: false })
  document.body.dataset.loaded = "all"
}

main().catch((error) => tell(`Memory could not be read: ${error.message}`))
