// SPDX-License-Identifier: MIT
// The picture's script. It is the same in every picture, and takes names only as text.
#pragma once

#include <string_view>

namespace chainpmu::cli::profiles {

// A box's `start` and `share` are fractions of the whole. Boxes come before those that they call.
// The sizes and fitted() follow flame_graph.cpp.
inline constexpr std::string_view flame_script = R"js(
"use strict";
const margin = 10, fullWidth = 1180, letterWidth = 7.3, slack = 1e-8;
const part = id => document.getElementById(id);
const boxes = [...document.querySelectorAll(".box")].map(group => ({
    group,
    // The second line of a title is the full name.
    tip: group.querySelector("title").textContent.split("\n"),
    rect: group.querySelector("rect"),
    text: group.querySelector("text"),
    name: group.dataset.name,
    start: +group.dataset.start,
    share: +group.dataset.share,
    top: +group.querySelector("rect").getAttribute("y"),
}));
const boxAt = event => boxes.find(box => box.group === event.target.closest(".box"));

function fitted(name, room) {
    while ([...name].length > room && name.includes("::"))
        name = name.slice(name.indexOf("::") + 2);
    const letters = [...name];
    return letters.length <= room ? name : room < 4 ? "" : letters.slice(0, room - 1).join("") + "\u2026";
}

function zoom(to) {
    const { start, share, top } = to ?? { start: 0, share: 1, top: Infinity };
    for (const box of boxes) {
        const overlaps = box.start < start + share - slack && box.start + box.share > start + slack;
        const isCaller = box.top > top;
        const left = margin + (isCaller ? 0 : (box.start - start) / share * fullWidth);
        const width = isCaller ? fullWidth : box.share / share * fullWidth;
        box.group.classList.toggle("hidden", !overlaps);
        box.group.classList.toggle("caller", isCaller);
        box.rect.setAttribute("x", left);
        box.rect.setAttribute("width", width - Math.min(width / 4, 1));
        box.text.setAttribute("x", left + 3);
        box.text.textContent = overlaps ? fitted(box.name, Math.floor((width - 6) / letterWidth)) : "";
    }
    part("reset").classList.toggle("hidden", !to);
}

function search(words) {
    let share = 0, reached = 0;
    for (const box of boxes) {
        const matches = words !== "" && box.name.toLowerCase().includes(words.toLowerCase());
        box.group.classList.toggle("match", matches);
        // A match above another is counted already.
        if (matches && box.start > reached - slack) {
            share += box.share;
            reached = box.start + box.share;
        }
    }
    part("found").textContent = words === "" ? "" : share === 0 ? "no match" : (100 * share).toFixed(1) + "% matches";
}

part("boxes").addEventListener("click", event => zoom(boxAt(event)));
part("boxes").addEventListener("mouseover", event => part("details").textContent = boxAt(event).tip[0]);
part("reset").addEventListener("click", () => zoom());
part("search").addEventListener("input", event => search(event.target.value));
addEventListener("keydown", event => {
    if (event.key === "Escape") {
        search(part("search").value = "");
        zoom();
    } else if (event.key === "/" && event.target !== part("search")) {
        event.preventDefault();
        part("search").focus();
    }
});
part("controls").classList.remove("hidden");
part("boxes").classList.add("zooms");

// A tall picture opens at its wide end, and its heading stays in view, over the boxes.
part("boxes").after(part("heading"));
addEventListener("scroll", () => part("heading").setAttribute("transform", `translate(0 ${scrollY})`));
addEventListener("load", () => scrollTo(0, document.documentElement.height.baseVal.value));
)js";

} // namespace chainpmu::cli::profiles
