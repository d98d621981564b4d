"use strict";
// Draws the figures of ReportContent.java. Users' text is only ever assigned as text, never as markup.
// Times are epoch seconds, and are shown by the report's offsets, whatever the reader's zone.

const HOUR = 3600;
const DAY = 24 * HOUR;
const BLUE = "#0072b2";
const TICK_STEPS = [60, 300, 900, 1800, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR]
  .concat([1, 2, 7, 14, 28, 91, 364, 1820].map((days) => days * DAY));

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("figures").textContent);
const charts = {};
let pet;

const offsetAt = (time) =>
  (report.offsets.findLast((offset) => offset.from <= time) ?? report.offsets[0]).seconds;
const local = (time) => new Date((time + offsetAt(time)) * 1000).toISOString();
const date = (time) => local(time).slice(0, 10);
const clock = (time) => local(time).slice(11, 16);
const figure = (value, decimals = 0) => (value == null ? "–" : value.toFixed(decimals));
const rate = (value) => figure(value, Number.isInteger(value) ? 0 : 1);

/** With its offset, since an hour comes twice when summer time ends. */
function moment(time) {
  const offset = offsetAt(time);
  const hours = new Date(Math.abs(offset) * 1000).toISOString().slice(11, 16);
  return `${date(time)} ${clock(time)}${offset < 0 ? "-" : "+"}${hours}`;
}

function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function element(tag, content, properties = {}) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...[content].flat());
  return node;
}

function fillTable(id, items, cells, timeOf) {
  const rows = document.createDocumentFragment();
  for (const item of items) {
    const onclick = () => {
      showDay(pet.days.findLastIndex((day) => day.start <= timeOf(item)));
      byId("shown").scrollIntoView({ block: "nearest" });
    };
    rows.append(element("tr", cells(item).map((cell) => element("td", cell)), { onclick }));
  }
  byId(id).replaceChildren(rows);
}

/** Ticks fall on round local times, and those of weeks on Mondays. */
function timeAxis(steps) {
  const firstMonday = 4 * DAY;
  return {
    incrs: steps,
    space: 100,
    splits(chart, axis, from, to, step) {
      const ticks = new Set();
      const first = Math.ceil((from + offsetAt(from) - firstMonday) / step) * step + firstMonday;
      for (let wall = first; wall <= to + offsetAt(to); wall += step) {
        ticks.add(wall - offsetAt(wall - offsetAt(wall)));
      }
      return [...ticks];
    },
    values: (chart, ticks, axis, space, step) =>
      ticks.map((time) => (step >= DAY || clock(time) === "00:00" ? date(time) : clock(time))),
  };
}

function draw(id, height, steps, options, data) {
  const wholeRange = [pet.days[0].start, pet.days.at(-1).end];
  charts[id]?.destroy();
  charts[id] = new uPlot(
    {
      width: byId(id).clientWidth,
      height,
      padding: [10, 40, 0, 0],
      scales: { x: { time: false, range: (chart, from, to) => [from, to], min: wholeRange[0], max: wholeRange[1] } },
      axes: [timeAxis(steps), { label: "Beats a minute" }],
      cursor: { bind: { dblclick: (chart) => () => zoom(chart, ...wholeRange) } },
      ...options,
    },
    data,
    byId(id),
  );
}

const zoom = (chart, min, max) => chart.setScale("x", { min, max });

function showDay(index) {
  const day = pet.days[Math.max(0, Math.min(index, pet.days.length - 1))];
  zoom(charts.rates, day.start, day.end);
}

function stepDay(step) {
  const { min, max } = charts.rates.scales.x;
  const index = pet.days.findLastIndex((day) => day.start <= min);
  const isOneDay = max <= pet.days[index]?.end;
  showDay(isOneDay ? index + step : step > 0 ? index : pet.days.findLastIndex((day) => day.start < max));
}

function shadeAlerts(chart) {
  const { ctx, bbox } = chart;
  const style = getComputedStyle(document.documentElement);
  const colours = Object.fromEntries(
    ["high", "low", "gap"].map((kind) => [kind, style.getPropertyValue(`--${kind}`)]),
  );
  const { min, max } = chart.scales.x;
  ctx.save();
  for (const alert of pet.alerts.filter((any) => any.ended > min && any.started < max)) {
    const left = chart.valToPos(Math.max(alert.started, min), "x", true);
    const right = chart.valToPos(Math.min(alert.ended, max), "x", true);
    // A short episode must stay visible among many days.
    const least = alert.kind === "gap" ? 0 : 4 * devicePixelRatio;
    const width = Math.max(right - left, least);
    ctx.fillStyle = colours[alert.kind];
    ctx.fillRect((left + right - width) / 2, bbox.top, width, bbox.height);
  }
  ctx.restore();
}

function drawRates() {
  const data = [[], [], [], []];
  const add = (...point) => point.forEach((value, series) => data[series].push(value));
  let last = Infinity;
  for (const [start, low, mean, high] of pet.rates) {
    // The line breaks where the sensor was silent.
    if (start - last >= report.bucketSeconds + report.gapSeconds) {
      add(last + report.bucketSeconds, null, null, null);
    }
    add(start + report.bucketSeconds / 2, low, mean, high);
    last = start;
  }
  const alone = data[2].flatMap((mean, i, means) =>
    mean != null && means[i - 1] == null && means[i + 1] == null ? [i] : [],
  );
  const value = (chart, number) => rate(number);
  const edge = { stroke: `${BLUE}40`, width: 0.5, points: { show: false }, value };
  const onScale = (chart) => {
    const { min, max } = chart.scales.x;
    const days = new Set([date(min), date(max - 1)]);
    byId("shown").textContent = [...days].join(" to ");
  };
  draw("rates", 340, TICK_STEPS, {
    series: [
      {
        label: `${report.bucketSeconds / 60} minutes from`,
        value: (chart, time) => (time == null ? "–" : moment(time - report.bucketSeconds / 2)),
      },
      { label: "Lowest", ...edge },
      { label: "Mean", stroke: BLUE, value, points: { show: false, fill: BLUE, filter: () => alone } },
      { label: "Highest", ...edge },
    ],
    bands: [{ series: [3, 1], fill: `${BLUE}33` }],
    hooks: { drawAxes: [shadeAlerts], draw: [onScale] },
  }, data);
}

function drawResting() {
  const noon = (day) => (day.start + day.end) / 2;
  const week = (day, i) =>
    pet.days.slice(Math.max(i - 3, 0), i + 4).filter((other) => Math.abs(noon(other) - noon(day)) < 3.5 * DAY);
  const value = (chart, number) => figure(number, 1);
  draw("resting", 220, TICK_STEPS.filter((step) => step >= DAY), {
    series: [
      { label: "Day", value: (chart, time) => (time == null ? "–" : date(time)) },
      { label: "Resting rate", stroke: BLUE, value, paths: () => null, points: { show: true, size: 6, fill: BLUE } },
      { label: "Median of 7 days", stroke: "#e69f00", width: 2, value, points: { show: false } },
    ],
  }, [
    pet.days.map(noon),
    pet.days.map((day) => day.resting),
    pet.days.map((day, i) => median(week(day, i).map((other) => other.resting))),
  ]);
}

function showPet(index) {
  pet = report.pets[index];
  document.title = `${pet.name}: heart rates`;
  byId("name").textContent = pet.name;
  byId("about").textContent =
    `${pet.name === pet.id ? "" : `${pet.id} · `}${report.source} · times in ${report.zone}`;
  const count = (kind) => `${pet.alerts.filter((alert) => alert.kind === kind).length} ${kind}`;
  const lowest = Math.min(...pet.days.map((day) => day.lowest));
  const highest = Math.max(...pet.days.map((day) => day.highest));
  byId("summary").replaceChildren(
    ...Object.entries({
      "Days with readings": String(pet.days.length),
      "Median resting rate": figure(median(pet.days.map((day) => day.resting)), 1),
      "Lowest to highest rate": `${rate(lowest)} to ${rate(highest)}`,
      Alerts: ["high", "low", "gap"].map(count).join(", "),
    }).map(([term, text]) => element("div", [element("dt", term), element("dd", text)])),
  );
  fillTable("days", pet.days, (day) => [
    date(day.start), figure(day.resting, 1), rate(day.lowest), figure(day.mean, 1), rate(day.highest),
    figure(day.hours, 1),
  ], (day) => day.start);
  fillTable("alerts", pet.alerts, (alert) => [
    moment(alert.started), element("span", alert.kind, { className: `kind ${alert.kind}` }),
    figure((alert.ended - alert.started) / 60, 1), rate(alert.peak), rate(alert.limit),
  ], (alert) => alert.started);
  drawRates();
  drawResting();
}

byId("limits").textContent = report.limits;
byId("choice").hidden = report.pets.length === 1;
byId("pets").append(...report.pets.map((any) => element("option", any.name)));
byId("pets").onchange = (event) => showPet(event.target.selectedIndex);
byId("previous").onclick = () => stepDay(-1);
byId("next").onclick = () => stepDay(1);
byId("all").onclick = () => zoom(charts.rates, pet.days[0].start, pet.days.at(-1).end);
showPet(0);
new ResizeObserver(() => {
  for (const [id, chart] of Object.entries(charts)) {
    chart.setSize({ width: byId(id).clientWidth, height: chart.height });
  }
}).observe(document.body);
