// The panel on the right: one entry, one file or folder, or memory as a whole.

const LISTED = 40

function section(heading, items) {
  const more = items.length > LISTED && el("li", { class: "soft" }, `and ${items.length - LISTED} more`)
  return items.length ? [el("h3", {}, heading), el("ul", {}, items.slice(0, LISTED), more)] : []
}

const toEntry = (entry) => el("li", {}, dot(entry), el("button", { class: "link", onclick: () => choose(entry) }, entry.title))
const toPath = (path, note) =>
  el("li", {}, el("button", { class: "link path", onclick: () => choose(path) }, path), note && el("span", { class: "number" }, note))
const warning = (text) => text && el("p", { class: "warning" }, text)

// Of Markdown, only code spans are shown as such. Links and images stay the text that they are.
const prose = (text) => text.split(/(`[^`\n]+`)/).map((part, number) => (number % 2 ? el("code", {}, part.slice(1, -1)) : part))

function aboutEntry(entry) {
  const said = [entry.state, entry.kind].filter(Boolean).join(" ")
  const sort = { "rejected decision": "ruled out", "open gotcha": "open bug" }[said] ?? said
  const ended = entry.status === "active" ? entry.expired && `It expired on ${entry.expires}.` : `It is ${entry.status}, and not served.`
  const facts = {
    id: [entry.id, entry.label],
    stance: entry.stance && `${entry.stance} ${entry.target ?? ""}`,
    also: entry.aliases,
    triggers: entry.triggers,
    tags: entry.tags,
    weight: [entry.importance !== "medium" && entry.importance, entry.urgent && "urgent", entry.always && "served for every task"],
    ...entry.check,
    due: entry.due,
    expires: entry.expires,
    created: entry.created,
    source: entry.source,
    because: entry.why_changed,
    scope: entry.scope,
  }
  const related = new Map()
  for (const [relation, other] of entry.related) push(related, relation, toEntry(other))
  const rows = Object.entries(facts).map(([name, value]) => [name, [value].flat().filter(Boolean).join(", ")])
  return [
    el("p", { class: "sort", style: coloured(entry.kind) }, sort),
    el("h2", {}, prose(entry.title)),
    warning(ended),
    warning(entry.doubt && `${entry.doubt.withheld ? "Withheld" : "May be out of date"}: ${entry.doubt.why}.`),
    entry.body && el("p", { class: "body" }, prose(entry.body.slice(0, 50000))),
    ...[...related].map(([relation, items]) => section(relation, items)),
    section("Code", [...entry.files.map((path) => toPath(path)), ...(entry.symbols ?? []).map((name) => el("li", {}, el("code", {}, name)))]),
    el("dl", {}, rows.filter(([, value]) => value).map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)])),
  ]
}

function oftenFixed(place) {
  const files = [...(place?.hot ?? [])].sort((a, b) => b.fixes - a.fixes)
  return section("Often fixed, with no memory", files.map((file) => toPath(file.path, counted(file.fixes, "fix", "fixes"))))
}

function aboutPath(path, map) {
  const place = map?.places.get(path)
  const entriesOf = (ids) => [...new Set(ids)].map((id) => memory.byId.get(id)).filter(Boolean)
  const own = new Set([...(memory.onPath.get(path) ?? []), ...entriesOf(place?.ids ?? [])])
  const around = []
  for (let above = place; above; above = above.parent) around.push(...entriesOf(above.broad).filter((entry) => !own.has(entry)))
  const isFolder = place?.below.length > 0
  const summary = isFolder
    ? `Memory covers ${place.covered} of its ${counted(place.files, "file")}.`
    : place?.fixes > 0 && `Fixed ${counted(place.fixes, "time")} in the last ${counted(map.commits, "commit")}.`
  return [
    el("p", { class: "sort" }, isFolder ? "folder" : place ? "file" : "path"),
    el("h2", { class: "path" }, path || memory.name),
    summary && el("p", {}, summary),
    warning(place?.isHot && "No entry says why it keeps breaking."),
    isFolder && oftenFixed(place),
    section("Entries", [...own].map(toEntry)),
    section("Entries on much of the folder", around.map(toEntry)),
  ]
}

function aboutAll(map) {
  const having = (state) => memory.entries.filter((entry) => standing(entry) === state)
  const [stale, ended] = [having("stale"), having("ended")]
  const bugs = memory.entries.filter((entry) => entry.state === "open" && entry.status === "active")
  const inForce = (entry) => standing(entry) !== "ended" && entry.kind !== "plan"
  const most = [...memory.onPath].map(([path, entries]) => [path, entries.filter(inForce)]).sort((a, b) => b[1].length - a[1].length).slice(0, 6)
  const hot = map?.places.get("").hot ?? []
  return [
    el("h2", {}, counted(memory.entries.length, "entry", "entries")),
    el("p", { class: "soft" }, `${stale.length} stale, ${ended.length} out of force, ${counted(memory.links.length, "link")}. Pick an entry or a file to read about it.`),
    section("Open bugs", bugs.map(toEntry)),
    section("Most remembered", most.filter(([, entries]) => entries.length).map(([path, entries]) => toPath(path, counted(entries.length, "entry", "entries")))),
    oftenFixed({ hot: [...hot].sort((a, b) => b.fixes - a.fixes).slice(0, 6) }),
    section("Stale", stale.map(toEntry)),
  ]
}
