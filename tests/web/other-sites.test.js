// The Markdown page, built by the tools of the sites that projects have.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { evaluate } from "@mdx-js/mdx";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import * as runtime from "react/jsx-runtime";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";
import { folderWith, inTab, launch, read, repository, run } from "./support.js";

const browser = await launch();
after(() => browser.close());

const AWKWARD = read("tests/fixtures/awkward.yaml").replace("awkward--one", "awkward");
const TEXT = "a|b `tick <error> \"q\" 'r' {{ x }} {name} # */ --> ]]> \\| $x$ *y* [z] é→ 100%d";

/**
 * A project whose page is docs/events.md, or the file that `options` names.
 * @param {string} options
 * @param {Record<string, string>} files
 */
function project(options, files = {}) {
  const markdown = `{${options}, front_matter: {title: "{title}", sidebar_position: 2}}`;
  const folder = folderWith({
    "catalog/awkward.yaml": AWKWARD,
    "evcat.yaml": `version: 1\noutputs:\n  markdown: ${markdown}\n`,
    "docs/x.md": "# Linked\n",
    ...files,
  });
  run(folder, "evcat", "generate");
  run(folder, "evcat", "check");
  return folder;
}

/** @param {string} html */
const showsTheTextUnchanged = (html) =>
  inTab(browser, {}, async (page) => {
    const shown = await page.evaluate((source) => {
      const parsed = new DOMParser().parseFromString(source, "text/html");
      const body = parsed.querySelector(".vp-doc, [role=main]") ?? parsed.body;
      body.querySelectorAll("br").forEach((br) => br.replaceWith("\n"));
      const text = (element) => element.textContent.replace(/\u200b$/, "").trim();
      const row = body.querySelector("#reason-Awkward").closest("tr");
      return {
        headings: [...body.querySelectorAll("h1, h3")].slice(0, 2).map(text),
        cells: [...row.children].map(text),
        intro: text(body.querySelector("p")),
        markup: body.querySelectorAll("script, error, [href^=javascript]").length,
      };
    }, html);
    assert.deepEqual(shown, {
      headings: [`${TEXT} events`, TEXT],
      cells: ["Awkward (deprecated)", "Warning", TEXT, 'a|b `tick` <error> "q" {{ x }} {name} # */ \\| 100%d é→\nsecond x|y'],
      intro: "<script>alert(1)</script> {{ x }} [click](javascript:alert(1)) {{ y }}",
      markup: 0,
    });
  });

test("GitHub-flavoured Markdown", () => {
  const folder = project("path: docs/events.md");
  // GitHub takes the front matter off before it renders, and keeps anchors and breaks.
  fs.writeFileSync(path.join(folder, "body.md"), read(folder, "docs/events.md").split("\n---\n")[1]);
  const extensions = ["table", "strikethrough", "autolink", "tagfilter"].flatMap((name) => ["-e", name]);
  return showsTheTextUnchanged(run(folder, "cmark-gfm", "--unsafe", ...extensions, "body.md"));
});

test("MkDocs", () => {
  const folder = project("path: docs/events.md", { "mkdocs.yml": "site_name: Docs\n" });
  run(folder, "mkdocs", "build", "--strict");
  return showsTheTextUnchanged(read(folder, "site/events/index.html"));
});

test("VitePress", () => {
  const folder = project("path: docs/events.md");
  fs.symlinkSync(path.join(repository, "node_modules"), path.join(folder, "node_modules"));
  run(folder, "node_modules/.bin/vitepress", "build", "docs");
  return showsTheTextUnchanged(read(folder, "docs/.vitepress/dist/events.html"));
});

for (const [file, options] of [["events.mdx", ""], ["events.md", ", flavour: mdx"]]) {
  test(`MDX with the plugins that Docusaurus uses: ${file}`, async () => {
    const source = read(project(`path: docs/${file}${options}`), "docs", file);
    const compiled = await evaluate(source, { ...runtime, remarkPlugins: [remarkFrontmatter, remarkGfm] });
    await showsTheTextUnchanged(renderToStaticMarkup(createElement(compiled.default)));
  });
}

test("Mermaid draws the diagram with its text unchanged", () =>
  inTab(browser, {}, async (page) => {
    const folder = folderWith({ "awkward.yaml": AWKWARD });
    await page.addScriptTag({ content: read("node_modules/mermaid/dist/mermaid.min.js") });
    for (const [catalog, label] of [[path.join(repository, "catalog/glance.yaml"), "DBSyncFailed"], ["awkward.yaml", TEXT]]) {
      const labels = await page.evaluate(async (diagram) => {
        document.body.innerHTML = (await window.mermaid.render("flow", diagram)).svg;
        return [...document.querySelectorAll(".node, .edgeLabel")].map((each) => each.textContent);
      }, run(folder, "evcat", "render", "flow-mermaid", catalog));
      // Mermaid wraps a label where it likes.
      const unspaced = (text) => text.replace(/\s/g, "");
      assert(labels.some((each) => unspaced(each).includes(unspaced(label))), labels.join("\n"));
    }
  }));
