package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	statements = "#statements li"
	places     = `all(".node").map((node) => node.getAttribute("transform"))`
)

func (b browser) settle() {
	b.Helper()
	b.expect(`all(".node").length > 0 && all("[aria-busy=true]").length === 0`, "true")
}

func (b browser) tab(name string) {
	b.Helper()
	b.activate("[role=tablist]", name)
	b.expect(`one("main").dataset.tab`, name)
}

func (b browser) upload(paths ...string) {
	b.Helper()
	b.do(chromedp.SetUploadFiles(chromedp.ID("file"), paths))
}

func (b browser) ask(s study) (estimate string) {
	b.Helper()
	b.tab("Effect")
	b.choose("[aria-label=Cause]", s.cause)
	b.choose("[aria-label=Outcome]", s.outcome)
	return b.estimate()
}

func (b browser) estimate() string {
	b.Helper()
	b.expectCount(".estimate", 1)
	b.settle()
	return b.text(".estimate")
}

func TestTheWholeLoop(t *testing.T) {
	s := realOrExample(t)
	address, home := serve(t, s.path)
	b := newBrowser(t, home)
	b.visit(address, 1366)
	b.settle()
	b.photograph("workbench-opened")
	before := b.evaluate(places)

	// A link is reversed, forbidden and left to the data again, by keys.
	b.press(".edge[tabindex='0']", "r")
	b.expectCount("svg.graph .edge.required", 1)
	b.typeKeys("x")
	b.expectCount("svg.graph .forbidden", 1)
	b.expectText(statements, "no link between")
	b.typeKeys("d")
	b.expectCount(statements, 0)
	b.activate(".bar", "Undo")
	b.expectCount(statements, 1)
	b.activate(".bar", "Redo")
	b.expectCount(statements, 0)

	b.activate("svg.graph [aria-label=Columns]", s.early)
	b.choose("#inspector [aria-label^=Tier]", "tier 1")
	b.activate("svg.graph [aria-label=Columns]", s.cause)
	b.choose("#inspector [aria-label^=Tier]", "a new last tier")
	b.choose("#inspector [aria-label='It causes']", s.outcome)
	b.activate("#inspector", "Add")
	b.expectText(statements, s.cause+" → "+s.outcome)
	b.settle()
	if b.count("#next .choices") == "1" {
		b.activate("#next .choices", "")
		b.expectCount(statements, 2)
		b.settle()
	}
	b.expect(places, before)
	said := b.count(statements)

	estimate := b.ask(s)
	b.expectCount(".part.paths", 1)
	b.photograph("workbench-effect")

	b.tab("What if")
	b.choose("[aria-label='Column to set']", s.cause)
	b.activate(".adder", "Set")
	b.press(".setting :is(input, select)", kb.End)
	b.expectText("#shifts", s.outcome)
	b.photograph("workbench-what-if")
	b.tab("Check")
	b.expectText("#verdict", "The data")

	b.tab("Export")
	b.activate(".panel", "Knowledge")
	t.Chdir(filepath.Dir(b.downloaded("knowledge.yaml")))
	b.expectText("#call-effect code", "--knowledge")
	b.expectTheCommandToAgree(b.text("#call-effect code"), estimate)
	b.activate(".panel", "Report")
	report, err := os.ReadFile(b.downloaded("report.html"))
	if err != nil || !strings.Contains(string(report), "Required: ") {
		t.Errorf("the report does not record the knowledge: %v", err)
	}

	b.activate(".bar", "Save")
	saved := b.downloaded(strings.TrimSuffix(filepath.Base(s.path), ".csv") + ".work.json")
	address, home = serve(t, s.path, "--work", saved)
	b = newBrowser(t, home)
	b.visit(address, 1366)
	b.settle()
	b.expectCount(statements, said)
	b.expect(places, before)
	b.tab("Effect")
	if again := b.estimate(); again != estimate {
		t.Errorf("the reopened work gives %s, and gave %s", again, estimate)
	}
}

func TestAHiddenCauseOfBothLeavesNoEffect(t *testing.T) {
	s := example()
	address, home := serve(t, s.path, "--require", "water->soil_moisture")
	b := newBrowser(t, home)
	b.visit(address, 1366)
	b.settle()
	b.ask(s)
	b.expectText(".headline", "Setting water")
	b.evaluate("document.activeElement.blur()")
	b.photograph("workbench")
	b.tab("Graph")
	b.activate("#statements", "water")
	b.activate("#inspector", "Add a hidden cause")
	b.expectCount(".node.hidden", 1)
	b.ask(study{cause: "water", outcome: "soil_moisture"})
	b.expectText(".headline", "This is no causal effect")
}

func TestADroppedTableOnAPhone(t *testing.T) {
	const markup = "<img src=x onerror=window.ran=1>"
	content, err := os.ReadFile(example().path)
	if err != nil {
		t.Fatal(err)
	}
	path, empty := filepath.Join(t.TempDir(), "odd.csv"), filepath.Join(t.TempDir(), "empty.csv")
	address, home := serve(t)
	b := newBrowser(t, home)
	b.check(os.WriteFile(path, []byte(strings.Replace(string(content), "light", markup, 1)), 0o600))
	b.check(os.WriteFile(empty, nil, 0o600))
	b.visit(address, 390)
	b.expectText(".dropzone", "256 MB")
	b.upload(path)
	b.settle()
	b.expectText("svg.graph", markup)
	b.expectFitForAPhone()
	b.photograph("workbench-narrow")

	b.press(".edge[tabindex='0']", "c")
	b.upload(empty)
	b.expectText(".failure", "Not opened")
	b.expectCount(statements, 1)

	b.choose("[aria-label='Focus on']", "Around fertiliser")
	b.expect(`all(".node").length < 5`, "true")
	b.ask(example())
	b.expectFitForAPhone()
	b.tab("Columns")
	b.expectText("main", markup)
	b.expect(overflows, "false")
	b.photograph("workbench-narrow-columns")
	b.expect(`window.ran ?? all("img").length`, "0")
}

func TestTabReachesEveryPart(t *testing.T) {
	address, home := serve(t, example().path)
	b := newBrowser(t, home)
	b.visit(address, 1366)
	b.settle()
	for _, part := range []string{"[role=tab]", ".actions button", "[aria-label='Focus on']", ".edge", ".node", "#inspector button", "#next button", "summary"} {
		b.await(func() bool {
			b.typeKeys(kb.Tab)
			return b.evaluate(fmt.Sprintf("document.activeElement.matches(%q)", part)) == "true"
		}, func() string { return "Tab never reaches " + part })
	}
}
