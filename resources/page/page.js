"use strict";
const { sheets, first } = JSON.parse(document.getElementById("data").textContent);
const sheet = sheets[location.hash.slice(1) - 1] ?? sheets[first];
const { concepts, nodes, links } = sheet;
const [view, plane, lines, note] = ["view", "plane", "lines", "note"].map((id) => document.getElementById(id));
const root = nodes[0];
const camera = { x: 0, y: 0, zoom: 1 };
let shown = [];
let current = root;

function add(parent, tag, properties) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function inkOn(colour) {
    const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(colour.substr(at, 2), 16) / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.27 ? "white" : "#1d2530";
}

for (const node of nodes) {
    node.above = nodes[node.parent];
    node.children = [];
    node.depth = node.above ? node.above.depth + 1 : 0;
    node.way = node.depth > 1 ? node.above.way : node.left ? -1 : 1;
    node.above?.children.push(node);
}

for (const node of nodes) {
    const look = concepts ? (node.depth ? "concept" : "title") : node.isFact && node.depth ? "fact" : `level${Math.min(node.depth, 3)}`;
    const className = ["node", look, node.way < 0 ? "left" : ""].join(" ");
    const box = (node.box = add(plane, "div", { className, dir: "auto", tabIndex: node === root ? 0 : -1, node }));
    box.setAttribute("role", "treeitem");
    box.setAttribute("aria-level", node.depth + 1);
    box.style.setProperty("--colour", node.colour);
    box.style.setProperty("--ink", inkOn(node.colour));
    if (node.fill) Object.assign(box.style, { background: node.fill, color: inkOn(node.fill) });
    if (node.picture) add(box, "img", { className: "picture", src: node.picture, alt: "", draggable: false });
    for (const src of node.icons ?? []) add(box, "img", { className: "icon", src, alt: "", draggable: false });
    if (!node.pieces) box.append(node.text || " ");
    for (const [textContent, className, ink] of node.pieces ?? []) add(box, "span", { textContent, className }).style.color = ink;
    if (node.depth && node.children.length) node.button = add(box, "span", { className: "fold", ariaHidden: "true" });
}

for (const link of links) {
    [link.start, link.end] = [nodes[link.start], nodes[link.end]];
    link.box = add(plane, "div", { className: "caption", dir: "auto", textContent: link.label });
    link.stem = concepts ? null : [link.end, link.start].find((end) => !end.at && [link.start, link.end].includes(end.above));
    if (link.stem && link.label) link.stem.caption = link;
}

// A box whose text wraps is as wide as it may be, so each is first cut down to its longest line.
function measure() {
    const parts = [...nodes, ...links];
    const widths = parts.map(({ box }) => {
        const text = [...box.childNodes].find((child) => child.nodeType === Node.TEXT_NODE);
        const range = document.createRange();
        if (text && !box.querySelector("img")) range.selectNode(text);
        return range.getClientRects().length > 1 ? `${Math.ceil(range.getBoundingClientRect().width) + 1}px` : "";
    });
    parts.forEach(({ box }, place) => (box.style.width = widths[place]));
    for (const part of parts) [part.width, part.height] = [part.box.offsetWidth, part.box.offsetHeight];
}

function stacked(node, way) {
    return node.folded ? [] : node.children.filter((child) => !child.at && child.way === way);
}

function arrange() {
    const sum = (children) => children.reduce((height, child) => height + child.band, 0);
    for (const node of nodes) node.isShown = !node.above || (node.above.isShown && !node.above.folded);
    shown = nodes.filter((node) => node.isShown);
    for (const node of [...shown].reverse()) {
        const own = Math.max(node.height, node.caption?.height ?? 0) + 5;
        node.band = Math.max(own, sum(stacked(node, node.way)) + 4) + (node.depth === 1 ? 12 : 0);
    }
    root.x = root.y = 0;
    for (const node of shown) {
        if (node.at) placeFloating(node);
        for (const way of [1, -1]) {
            const children = stacked(node, way);
            let top = node.y - sum(children) / 2;
            const reach = node.width / 2 + (node.depth ? 44 : 60) + Math.min(60, sum(children) / 25);
            for (const child of children) {
                child.x = node.x + way * (reach + roomFor(child) + child.width / 2);
                child.y = top + child.band / 2;
                top += child.band;
            }
        }
    }
    draw();
}

function roomFor(node) {
    return node.caption ? node.caption.width + 22 : 0;
}

// A concept stays where it was put. This page's branches have other sizes than the editor's, so a floating topic goes below them.
function placeFloating(node) {
    [node.x, node.y] = node.at;
    if (concepts) return;
    const tree = Math.max(root.height, ...[1, -1].map((way) => stacked(root, way).reduce((h, child) => h + child.band, 0)));
    const before = root.children.slice(0, root.children.indexOf(node)).filter((other) => other.at);
    [node.x, node.y] = [0, tree / 2 + 30 + before.reduce((height, other) => height + other.band, 0) + node.band / 2];
}

function stroke(d, colour, width, dashes = "") {
    const path = lines.appendChild(document.createElementNS(lines.namespaceURI, "path"));
    const attributes = { d, stroke: colour, "stroke-width": width, "stroke-dasharray": dashes };
    for (const name in attributes) path.setAttribute(name, attributes[name]);
}

function put(part, x, y) {
    part.box.style.transform = `translate(${x - part.width / 2}px, ${y - part.height / 2}px)`;
}

function edge(node, x, y) {
    const share = 1 / Math.max(1e-6, Math.abs(x - node.x) / (node.width / 2 + 3), Math.abs(y - node.y) / (node.height / 2 + 3));
    return [node.x + share * (x - node.x), node.y + share * (y - node.y)];
}

function draw() {
    lines.replaceChildren();
    for (const node of nodes) node.box.hidden = !node.isShown;
    for (const node of shown) {
        put(node, node.x, node.y);
        if (node.button) {
            node.button.textContent = node.folded ? node.children.length : "−";
            node.box.setAttribute("aria-expanded", !node.folded);
        }
        if (node.above && !node.at) {
            const from = node.above.x + (node.way * node.above.width) / 2;
            const to = node.x - node.way * (node.width / 2 + roomFor(node));
            const middle = (from + to) / 2;
            stroke(`M${from} ${node.above.y}C${middle} ${node.above.y} ${middle} ${node.y} ${to} ${node.y}`, node.colour, [0, 5, 2.5][node.depth] ?? 1.5);
        }
    }
    for (const link of links) {
        const isShown = link.start.isShown && link.end.isShown && link.start !== link.end && (link.label || !link.stem);
        link.box.hidden = !(isShown && link.label);
        if (isShown) drawLink(link);
    }
}

function drawLink(link) {
    const { start, end, stem } = link;
    const isFree = ([x, y]) =>
        !shown.some((node) => Math.abs(node.x - x) < (node.width + link.width) / 2 && Math.abs(node.y - y) < (node.height + link.height) / 2);
    const length = Math.hypot(end.x - start.x, end.y - start.y) || 1;
    const bowed = (bow) => [(start.x + end.x) / 2 - (bow * (end.y - start.y)) / length, (start.y + end.y) / 2 + (bow * (end.x - start.x)) / length];
    const bows = (concepts ? [0, 30, -30, 60, -60] : [40, -40, 90, -90, 160, -160]).map(bowed);
    let over = (link.label && bows.find(isFree)) || bows[0];
    let [first, last] = [edge(start, ...over), edge(end, ...over)];
    if (stem) {
        const near = stem.x - (stem.way * stem.width) / 2;
        [first, last] = [[near - stem.way * roomFor(stem), stem.y], [near, stem.y]];
        if (stem === start) [first, last] = [last, first];
    }
    if (stem || (concepts && over === bows[0])) over = [0, 1].map((axis) => (first[axis] + last[axis]) / 2);
    const control = [0, 1].map((axis) => 2 * over[axis] - (first[axis] + last[axis]) / 2);
    const heading = Math.atan2(control[1] - last[1], control[0] - last[0]);
    const barb = (turn) => `M${last}l${9 * Math.cos(heading + turn)} ${9 * Math.sin(heading + turn)}`;
    const colour = link.label || !concepts ? "#5d6878" : "#a9b0ba";
    stroke(`M${first}Q${control} ${last}`, colour, 1.5, concepts || stem ? "" : "6 4");
    stroke(barb(0.45) + barb(-0.45), colour, 1.8);
    put(link, ...over);
}

function look(x, y, zoom) {
    Object.assign(camera, { x, y, zoom });
    plane.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
}

function zoomBy(factor, x = innerWidth / 2, y = innerHeight / 2) {
    const change = Math.max(0.005, Math.min(4, camera.zoom * factor)) / camera.zoom;
    look(x + (camera.x - x) * change, y + (camera.y - y) * change, camera.zoom * change);
}

function fit(smallest = 0) {
    const far = (measure) => shown.reduce((most, node) => Math.max(most, measure(node)), -Infinity) + 28;
    const [left, right] = [-1, 1].map((way) => way * far((node) => way * node.x + node.width / 2));
    const [top, bottom] = [-1, 1].map((way) => way * far((node) => way * node.y + node.height / 2));
    const zoom = Math.min(1.3, innerWidth / (right - left), innerHeight / (bottom - top));
    if (zoom < smallest) look(innerWidth / 2, concepts ? 90 : innerHeight / 2, 0.7);
    else look((innerWidth - (left + right) * zoom) / 2, (innerHeight - (top + bottom) * zoom) / 2, zoom);
}

function select(node) {
    current.box.tabIndex = -1;
    (current = node).box.tabIndex = 0;
    node.box.focus({ preventScroll: true });
    note.replaceChildren();
    note.hidden = !(node.note || node.url);
    add(note, "b", { textContent: node.text ?? "", dir: "auto" });
    if (node.note) add(note, "span", { textContent: node.note, dir: "auto" });
    if (node.url && !node.isWeb) add(note, "span", { textContent: node.url });
    if (node.isWeb) add(note, "a", { textContent: node.url, href: node.url, rel: "noreferrer", target: "_blank" });
    const seen = node.box.getBoundingClientRect();
    const into = (low, high, room) => Math.max(12 - low, Math.min(0, room - 12 - high));
    look(camera.x + into(seen.left, seen.right, innerWidth), camera.y + into(seen.top, seen.bottom, innerHeight - note.offsetHeight - 10), camera.zoom);
}

function toggle(node) {
    if (!node.button) return;
    const [x, y] = [node.x, node.y];
    node.folded = !node.folded;
    arrange();
    look(camera.x + (x - node.x) * camera.zoom, camera.y + (y - node.y) * camera.zoom, camera.zoom);
}

function step(across, down) {
    const isRelative = (node) => node.above === current || node === current.above;
    const cost = (node) => {
        const [x, y] = [node.x - current.x, node.y - current.y];
        const ahead = x * across + y * down;
        const isKin = !concepts && (across ? isRelative(node) : node.above === current.above && node.way === current.way);
        return ahead < 4 ? Infinity : ahead + 2 * Math.abs(across ? y : x) + (isKin ? 0 : 1e5);
    };
    const best = shown.reduce((one, other) => (cost(other) < cost(one) ? other : one), current);
    select(best);
}

const pointers = new Map();
let dragged = 0;
view.addEventListener("pointerdown", (event) => {
    pointers.set(event.pointerId, event);
    dragged = 0;
});
addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const other = [...pointers.values()].find((pointer) => pointer !== before);
    const apart = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
    const [x, y] = [event.clientX - before.clientX, event.clientY - before.clientY];
    if (other) zoomBy(apart(event) / apart(before), other.clientX, other.clientY);
    else look(camera.x + x, camera.y + y, camera.zoom);
    dragged += Math.abs(x) + Math.abs(y);
    pointers.set(event.pointerId, event);
});
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, (event) => pointers.delete(event.pointerId));
view.addEventListener("click", (event) => {
    const node = event.target.closest(".node")?.node;
    if (dragged > 8) return;
    if (!node) note.hidden = true;
    else if (event.target === node.button) toggle(node);
    else select(node);
});
view.addEventListener("wheel", (event) => {
    event.preventDefault();
    if (event.ctrlKey) zoomBy(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 120), event.clientX, event.clientY);
    else look(camera.x - event.deltaX, camera.y - event.deltaY, camera.zoom);
}, { passive: false });

// The address names the sheet on show, so that a link can lead to one, and Back returns to the last.
const chooser = document.getElementById("sheets");
chooser.hidden = sheets.length < 2;
for (const other of sheets) add(chooser, "option", { textContent: other.name, selected: other === sheet });
chooser.addEventListener("change", () => (location.hash = chooser.selectedIndex + 1));
addEventListener("hashchange", () => location.reload());

const commands = { in: () => zoomBy(1.25), out: () => zoomBy(0.8), fit: () => fit() };
for (const id in commands) document.getElementById(id).addEventListener("click", commands[id]);
const keys = {
    ArrowLeft: () => step(-1, 0), ArrowRight: () => step(1, 0), ArrowUp: () => step(0, -1), ArrowDown: () => step(0, 1),
    " ": () => toggle(current), Enter: () => toggle(current), Home: () => select(root), Escape: () => (note.hidden = true),
    "+": commands.in, "=": commands.in, "-": commands.out, 0: commands.fit,
};
addEventListener("keydown", (event) => {
    const isPressing = event.target === chooser || (event.target.closest("button, a") && [" ", "Enter"].includes(event.key));
    if (!Object.hasOwn(keys, event.key) || isPressing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
});
addEventListener("load", () => {
    measure();
    arrange();
    fit();
    if (camera.zoom < 0.45 && !concepts && nodes.length > 40) {
        for (const node of nodes) node.folded = Boolean(node.button);
        arrange();
    }
    fit(0.4);
});
