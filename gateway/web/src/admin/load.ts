// How hard the cluster is working: the tick's time, each shard, each gateway, and what has gone wrong.

import { byId, make, setText } from "../base/dom";
import { freshPen } from "../render/pen";
import { type Gateway, type Incident, type Shard, type Status, read } from "./base/admin_api";
import { colourOf, keepColoursOf } from "./base/colours";
import { change, game, keepFreshForHost } from "./base/panel";
import { ask } from "./base/question";
import { type Cell, actions, button, cell, count, fillRows, named } from "./base/rows";

const TICK_MS = 1000 / 30;
const HIGH_SHARE = 0.65;
const PLOTTED_MS = 120_000;
const TROUBLES = [
  "shard_lost",
  "shard_slow",
  "shard_left_out",
  "replay_differed",
  "gateway_lost",
  "slow",
  "not_saving",
  "standby_lost",
  "awaiting_standby",
];

const history: { atMs: number; mean: number; worst: number }[] = [];

function plotTicks(): void {
  const canvas = byId<HTMLCanvasElement>("ticks");
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = freshPen(canvas);
  if (!pen) return;
  const nowMs = history[history.length - 1].atMs;
  const xOf = (atMs: number): number => width * (1 - (nowMs - atMs) / PLOTTED_MS);
  const yOf = (ms: number): number => height * (1 - Math.min(ms / (1.5 * TICK_MS), 1));
  pen.fillStyle = "#33291f0d";
  pen.fillRect(0, 0, width, height);
  for (const [figure, colour] of [
    ["worst", "#3f613440"],
    ["mean", "#3f6134"],
  ] as const) {
    pen.beginPath();
    pen.moveTo(xOf(history[0].atMs), height);
    for (const point of history) pen.lineTo(xOf(point.atMs), yOf(point[figure]));
    pen.lineTo(width, height);
    pen.fillStyle = colour;
    pen.fill();
  }
  pen.fillStyle = "#a8321c";
  for (let x = 0; x < width; x += 8) pen.fillRect(x, yOf(TICK_MS), 4, 1);
}

function gauge(share: number, text: string): Cell {
  const holder = cell(text, "whole");
  const bar = make("span", share > HIGH_SHARE ? "gauge high" : "gauge");
  bar.style.setProperty("--share", `${Math.round(100 * share)}%`);
  holder.prepend(bar);
  return holder;
}

function shardRow({ id, host, lead, state, sheep, dogs, load_ms }: Shard): Cell[] {
  const notes = [lead && "lead", state !== "working" && state.replace("_", " ")].filter(Boolean);
  const label = named(`${id}`, notes.join(", "));
  const swatch = make("span", "swatch");
  swatch.style.setProperty("--dye", colourOf(id));
  label.prepend(swatch);
  const drain = button("Drain", () =>
    ask({
      title: `Drain shard ${id}?`,
      text: "It gives its ground to the others and stops. Play goes on.",
      choices: { Drain: () => change("drain", { shard: id }) },
    }),
  );
  const load = gauge(load_ms / TICK_MS, `${load_ms.toFixed(1)} ms`);
  const buttons = lead ? actions("") : actions(`${id}`, drain);
  return [label, cell(host), game.entities ? count(sheep) : cell(""), count(dogs), load, buttons];
}

function gatewayRow({ id, host, players, watchers, load }: Gateway): Cell[] {
  const share = gauge(load, `${Math.round(100 * load)}%`);
  return [cell(`${id}`), cell(host), count(players), count(watchers), share, cell("")];
}

export function showLoad({ tick_ms, shards, gateways }: Status): void {
  history.push({ atMs: performance.now(), ...tick_ms });
  while (history[0].atMs < performance.now() - PLOTTED_MS && history.length > 1) history.shift();
  plotTicks();
  const [mean, worst] = [tick_ms.mean.toFixed(1), tick_ms.worst.toFixed(1)];
  const allowed = `The dashed line is the ${TICK_MS.toFixed(0)} ms that there are.`;
  setText(byId("tick-time"), `A tick takes ${mean} ms, and at worst ${worst}. ${allowed}`);

  keepColoursOf(shards.map(({ id }) => id));
  fillRows("shards", shards.map(shardRow));
  fillRows("gateways", gateways.map(gatewayRow));
}

function whenText(at: Date): string {
  const time = at.toLocaleTimeString("en-GB");
  if (at.toDateString() === new Date().toDateString()) return time;
  return `${at.toLocaleDateString("en-GB", { day: "numeric", month: "short" })}, ${time}`;
}

export function showIncidents(): void {
  keepFreshForHost(1_000, async () => {
    const { incidents } = await read<{ incidents: Incident[] }>("incidents");
    const row = ({ at, kind, text }: Incident): Cell[] => [
      cell(whenText(new Date(at)), "whole aside"),
      cell(text, TROUBLES.includes(kind) ? "trouble" : ""),
    ];
    fillRows("incidents", incidents.reverse().map(row));
  });
}
