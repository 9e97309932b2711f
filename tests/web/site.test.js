// The site in a real browser, under a sub-path.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { folderWith, inTab, launch, read, repository, run, serve } from "./support.js";

const browser = await launch();
after(() => browser.close());

const ownSite = folderWith({});
run(repository, "evcat", "site", "--out", ownSite);
const own = await serve(ownSite);

const KEYSTONE = `version: 1
controller: keystone-controller
kind: Keystone
groups:
  - use: shared/database-sync.yaml
    source: {function: sync, file: db/sync.go}
  - name: "<img src=x onerror=alert(1)> Tokens {{#include evcat.yaml}}"
    events: [{reason: Index, type: Normal, trigger: "Rotated ![x](https://example.org/x.png)"}]
    notes: ["![x](https://example.org/x.png)"]
`;
const project = folderWith({
  "evcat.yaml": "version: 1\nsite: {url: 'https://example.org/docs/', repository: 'https://example.org/repo.git'}\n",
  "catalog/awkward.yaml": read("tests/fixtures/awkward.yaml").replace("awkward--one", `"it's odd"`),
  "catalog/keystone.yaml": KEYSTONE,
});
fs.cpSync(path.join(repository, "catalog"), path.join(project, "catalog"), { recursive: true });
run(project, "evcat", "site", "--out", "public");
const many = await serve(path.join(project, "public"));

/** @type {(page: import("playwright-core").Page) => Promise<string[]>} */
const shownReasons = (page) => page.locator("tr[data-types]:visible a.reason").allInnerTexts();

/** @type {(page: import("playwright-core").Page, words: string) => Promise<void>} */
async function search(page, words) {
  await page.click("#mdbook-search-toggle");
  await page.waitForFunction(() => window.search?.index);
  await page.locator("#mdbook-searchbar").pressSequentially(words);
  await page.getByText(`for '${words}'`).waitFor();
}

test("search leads to a reason's page, and finds hand-written pages", () =>
  inTab(browser, {}, async (page) => {
    await page.goto(own);
    await search(page, "DowngradeNotSupported");
    await page.locator("#mdbook-searchresults a").first().click();
    await page.waitForURL(/glance\/reasons\/DowngradeNotSupported\.html/);
    await page.goto(own);
    await search(page, "baseline");
    assert.match(await page.locator("#mdbook-searchresults").innerText(), /Excusing a finding/);
  }));

test("the filter narrows by text and by type", () =>
  inTab(browser, {}, async (page) => {
    await page.goto(`${own}glance/`);
    const everything = await shownReasons(page);
    assert.equal(new Set(everything).size, 23);
    await page.getByLabel("Filter by text").pressSequentially("phase expand");
    await page.keyboard.press("ArrowLeft");
    await page.getByLabel("Filter by type").selectOption("Normal");
    assert.deepEqual(await shownReasons(page), ["ExpandComplete"]);
    await page.getByLabel("Filter by text").fill("purge");
    assert.deepEqual(await shownReasons(page), []);
    await page.getByLabel("Filter by type").selectOption("Warning");
    assert.deepEqual(await shownReasons(page), ["DBPurgeJobFailed", "DBPurgeMetricEmissionDeferred"]);
  }));

test("a pasted line lands on its reason, in the right controller", () =>
  inTab(browser, { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    const cases = [
      ["2m   Warning   DBSyncFailed   glance/keystone   db_sync job failed: ExpandFailed", "glance/reasons/DBSyncFailed.html"],
      ["prod  5s (x3 over 1m)\tWarning\tDBSyncFailed\tKeystone/main\tdb_sync job failed: x", "keystone/reasons/DBSyncFailed.html"],
      ["  Warning  DBSyncFailed  4m  keystone-controller  db_sync job failed: x", "keystone/reasons/DBSyncFailed.html"],
      ["Downgrade from 2025.2 to 2025.1 is not supported", "glance/reasons/DowngradeNotSupported.html"],
      ["1m Warning SchemaDriftDetected glance/a text", "glance/index.html#reasons-that-never-fire"],
      ["1m Normal Index keystone/a text", "keystone/reasons/Index~.html"],
    ];
    for (const [line, address] of cases) {
      await page.goto(many);
      await page.evaluate((text) => navigator.clipboard.writeText(text), line);
      await page.locator("#lookup-line").press("ControlOrMeta+V");
      await page.waitForURL(many + address);
    }
    await page.goto(many);
    const answerTo = async (line) => {
      await page.fill("#lookup-line", line);
      await page.keyboard.press("Enter");
      return page.locator("#lookup-answer").innerText();
    };
    assert.match(await answerTo("dbsyncfailed"), /DBSyncFailed of Glance\nDBSyncFailed of Keystone/);
    assert.match(await answerTo("3s Warning BackOff pod/a after DBSyncFailed <b>"), /^No reason here/);
  }));

test("the diagram leads to a reason, that to its runbook, and its command can be copied", () =>
  inTab(browser, { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    await page.goto(`${own}glance/`);
    await page.locator(".flow a", { hasText: "DBSyncFailed" }).first().click();
    await page.waitForURL(/reasons\/DBSyncFailed\.html/);
    assert.match(await page.locator("main").innerText(), /db_sync job failed: \{error\}[^]*Event::DBSyncFailed[^]*EmitDBSyncFailed/);
    const command = page.locator("pre", { hasText: "kubectl" });
    await command.hover();
    await command.locator("button").click();
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(copied, "kubectl get events --field-selector reason=DBSyncFailed -w");
    await page.locator("main").getByText("GlanceDBSyncFailed").click();
    await page.waitForURL(/alerts\/GlanceDBSyncFailed\.html/);
    const headings = await page.locator("main h2").allInnerTexts();
    assert.deepEqual(headings, ["Meaning", "Impact", "Diagnosis", "Mitigation", "Reasons", "Rule"]);
  }));

test("every runbook_url, the source link and the table of a shared group are right", () =>
  inTab(browser, {}, async (page) => {
    const rules = ["glance", "awkward"].map((name) => run(project, "evcat", "render", "rules", `catalog/${name}.yaml`));
    const urls = [...rules.join("").matchAll(/runbook_url: "https:\/\/example.org\/docs\/(.*)"/g)];
    assert.equal(urls.length, 6);
    for (const [, address] of urls) assert((await page.goto(many + address)).ok(), address);
    await page.goto(`${many}keystone/reasons/DBSyncFailed.html`);
    const source = await page.getByRole("link", { name: "db/sync.go" }).getAttribute("href");
    assert.equal(source, "https://example.org/repo/blob/HEAD/db/sync.go");
    await page.goto(`${many}shared-groups.html`);
    assert.match(await page.locator("tr", { hasText: "SchemaDriftDetected" }).innerText(), /Never[^]*Emits/);
  }));

test("a catalog's text stays text", () =>
  inTab(browser, {}, async (page) => {
    await page.goto(`${many}it~27s~20odd/`);
    const text = await page.locator("main").innerText();
    for (const written of ["<script>alert(1)</script> {{ x }} click", "a|b `tick <error> \"q\" 'r' {{ x }} {name}"]) {
      assert(text.includes(written), written);
    }
    assert.equal(await page.locator("main script, [href^=javascript], error").count(), 0);
    await search(page, "Tokens");
    assert.match(await page.locator("#mdbook-searchresults").innerText(), /<img src=x onerror=alert\(1\)> Tokens \{\{#include/);
  }));

test("no page has an error, a dead link or a dead anchor", () =>
  inTab(browser, {}, async (page) => {
    for (const [site, least] of [[own, 45], [many, 55]]) {
      const anchors = new Map();
      const links = new Set([`${site}index.html`]);
      for (const link of links) {
        const [address, anchor] = link.split("#");
        if (!anchors.has(address)) {
          assert((await page.goto(address)).ok(), address);
          const found = await page.evaluate(() => ({
            ids: [...document.querySelectorAll("[id]")].map((element) => element.id),
            links: [...document.querySelectorAll("a[href]")].map((a) => new URL(a.getAttribute("href"), location).href),
          }));
          anchors.set(address, found.ids);
          found.links.filter((each) => each.startsWith(new URL(site).origin)).forEach((each) => links.add(each));
        }
        assert(!anchor || anchors.get(address).includes(decodeURIComponent(anchor)), link);
      }
      assert(anchors.size >= least, `only ${anchors.size} pages`);
    }
  }));

const KINDS_OF_PAGE = ["index.html", "lookup.html", "all-reasons.html", "shared-groups.html", "glance/index.html"]
  .concat(["glance/reasons/index.html", "glance/reasons/VersionParseError.html", "glance/alerts/GlanceDBSyncFailed.html"]);

for (const colorScheme of ["light", "dark"]) {
  for (const [device, width] of [["desktop", 1360], ["phone", 390]]) {
    test(`axe-core finds nothing serious, and the page fits: ${device}, ${colorScheme}`, () =>
      inTab(browser, { colorScheme, viewport: { width, height: 900 } }, async (page) => {
        for (const address of KINDS_OF_PAGE) {
          await page.goto(own + address);
          if (process.env.SCREENSHOTS) {
            const name = `${address.replaceAll("/", "-").replace(".html", "")}-${device}-${colorScheme}.png`;
            await page.screenshot({ path: path.join(process.env.SCREENSHOTS, name) });
          }
          await page.evaluate(read("node_modules/axe-core/axe.min.js"));
          const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
          const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
          assert.deepEqual(serious.map(({ id, nodes }) => `${address}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
          const overflow = await page.evaluate(() => {
            const content = document.querySelector("#mdbook-content");
            return content.scrollWidth - content.clientWidth;
          });
          assert.equal(overflow, 0, address);
        }
      }));
  }
}
